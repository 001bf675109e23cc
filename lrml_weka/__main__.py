from lrml_weka.cli.main import main

main()
