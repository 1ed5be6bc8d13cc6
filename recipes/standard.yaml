# Models and units for a Russian or Polish corpus. Extend it with `language` and `speech`.
extends: any_language

lexicon: {kind: phonemic}

units:
  syllable: {kind: syllable}
  morpheme: {kind: morpheme}
