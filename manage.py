#!/usr/bin/env python3
from organizer.cli import main

if __name__ == "__main__":
    main()
