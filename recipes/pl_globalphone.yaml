# GlobalPhone Polish with its standard split. Put your licensed copy in the data folder as globalphone-pl/.
# This recipe has met only other speech in GlobalPhone's layout.
extends: ru_globalphone
language: pl

speech:
  corpora:
    globalphone: {dataset: globalphone-pl}

text:
  sources:
    books: {dataset: eltec-pol, format: tei}
    modern: {dataset: kwjp, format: kwjp}
