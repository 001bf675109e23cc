site_name: lrml_weka
site_description: Label ranking with abstention
site_dir: build/site
strict: true
# So that the built site also opens straight from the disk.
use_directory_urls: false

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]

nav:
  - index.md
  - Tutorials:
      - tutorials/survey.md
      - tutorials/solver.md
      - tutorials/price.md
      - tutorials/thesis.md
  - Your data:
      - own-data.md
      - recipes.md
      - describing.md
      - logit.md
      - scores.md
      - guarantees.md
      - choosing.md
      - formats.md
  - Methods:
      - accuracy.md
      - comparison.md
      - multilabel.md
      - meka.md
      - extending.md
  - The thesis:
      - replication.md
      - faults.md
  - Reference:
      - commands.md
      - python.md
      - reference.md
      - performance.md
      - platforms.md
      - architecture.md
      - upgrading.md

validation:
  omitted_files: warn
  anchors: warn

markdown_extensions:
  - tables
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            # Subclasses document the arguments that they inherit or share, such as `decoder`.
            docstring_options: {warn_unknown_params: false}
            filters: ["!^_"]
            merge_init_into_class: true
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            heading_level: 3
