"""All that users see of an option follows from its one declaration."""

import inspect

import pytest
import typer.main

from lrml_weka import InputError, load_dataset, read_dataset
from lrml_weka.cli.main import app
from lrml_weka.data.options import OPTIONS, ReadOptions, flag_of


@pytest.mark.parametrize("name", OPTIONS)
def test_an_option_is_a_flag_and_a_keyword_and_a_model_keeps_it(name):
    option = OPTIONS[name]
    assert flag_of(name) in {
        flag for one in typer.main.get_command(app).commands["evaluate"].params for flag in one.opts
    }
    assert name in inspect.signature(read_dataset).parameters
    assert option.help in read_dataset.__doc__
    given = ReadOptions.of(**{name: option.choices[0] if option.choices else option.kind == "switch" or "a"})
    assert list(given.given()) == [name]
    assert ReadOptions.from_json(given.to_json()) == (ReadOptions() if option.kind == "table" else given)


def test_keywords_that_are_no_options_are_refused():
    with pytest.raises(TypeError, match="unexpected keyword argument 'header'"):
        read_dataset("iris", header=None)
    with pytest.raises(TypeError, match="unexpected keyword argument 'weight'"):
        load_dataset("iris", weight="w")
    with pytest.raises(InputError, match="takes positions, costs"):
        read_dataset("iris", values="ranks")
