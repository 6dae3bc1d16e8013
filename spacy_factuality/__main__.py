from spacy_factuality.cli import main

if __name__ == "__main__":
    main()
