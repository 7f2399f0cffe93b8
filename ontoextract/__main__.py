"""The entry point of `python -m ontoextract`."""

from ontoextract.cli import main

if __name__ == "__main__":
    main()
