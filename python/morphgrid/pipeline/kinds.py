"""The registry: for each `kind` that a recipe may name, the class of its settings."""

ACOUSTIC_MODELS = {
    "mono": "morphgrid.pipeline.acoustic.gmm:Mono",
    "deltas": "morphgrid.pipeline.acoustic.gmm:Deltas",
    "lda_mllt": "morphgrid.pipeline.acoustic.gmm:LdaMllt",
    "sat": "morphgrid.pipeline.acoustic.gmm:Sat",
    "hybrid": "morphgrid.pipeline.acoustic.hybrid:Hybrid",
    "ctc": "morphgrid.pipeline.acoustic.ctc:Ctc",
}
UNITS = {
    "word": "morphgrid.pipeline.units.word:Word",
    "syllable": "morphgrid.pipeline.units.syllable:Syllable",
    "morpheme": "morphgrid.pipeline.units.morpheme:Morpheme",
    "morfessor": "morphgrid.pipeline.units.morfessor:Morfessor",
    "sentencepiece": "morphgrid.pipeline.units.sentencepiece:SentencePiece",
    "bpe": "morphgrid.pipeline.units.bpe:Bpe",
    "given": "morphgrid.pipeline.units.given:Given",
    "grapheme": "morphgrid.pipeline.units.grapheme:Grapheme",
}
OUTSIDE_RECOGNISERS = {
    "hypotheses": "morphgrid.pipeline.outside.settings:GivenHypotheses",
    "lists": "morphgrid.pipeline.outside.settings:GivenLists",
    "whisper": "morphgrid.pipeline.outside.whisper:Whisper",
}
RESCORING = {
    "pos": "morphgrid.pipeline.rescoring.pos:Pos",
    "class": "morphgrid.pipeline.rescoring.classes:Classes",
    "grammar": "morphgrid.pipeline.rescoring.grammar:Grammar",
    "vocabulary": "morphgrid.pipeline.rescoring.vocabulary:RealWords",
    "neural": "morphgrid.pipeline.rescoring.neural:Neural",
    "ngram": "morphgrid.pipeline.rescoring.ngram:Ngram",
    "scores": "morphgrid.pipeline.rescoring.scores:Scores",
    "attention": "morphgrid.pipeline.rescoring.attention:Attention",
}
