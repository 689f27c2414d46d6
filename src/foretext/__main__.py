import sys

from foretext.cli import main

sys.exit(main())
