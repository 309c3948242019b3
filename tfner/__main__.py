from tfner.cli import main

raise SystemExit(main())
