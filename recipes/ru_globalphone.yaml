# GlobalPhone Russian with its standard split. Put your licensed copy in the data folder as globalphone-ru/.
# This recipe has not met the real corpus, and its model sizes were not tuned.
extends: standard
language: ru

speech:
  corpora:
    globalphone: {format: globalphone, dataset: globalphone-ru}

text:
  sources:
    books: {dataset: ruslit} # The prompts are news: add news text if you have it.
