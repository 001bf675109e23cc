"""The entry point. It imports nothing before it can catch Ctrl-C."""


def main() -> None:
    try:
        from lrml_weka.cli.main import main as run_command

        run_command()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
