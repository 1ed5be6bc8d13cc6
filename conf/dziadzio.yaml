# The experiment of Dziadzio et al., which the recipes pl_pos, ru_pos and pl_nkjp share. Each defines the texts or
# tagged corpora `speech`, `text` and `text-sample` (of the size of `speech`).

units:
  loop: {kind: word, size: 50000, first_pass: {order: 0}} # a first pass with no language model

lms:
  none: {order: 0, write_arpa: false}

rescoring: # Witten-Bell trigrams of tags. Only their own weight, the paper's α, is tuned.
  pos: {kind: pos, categories: [], retune: false, sweep: {text: [speech, text, text-sample]}}
  gnc: {kind: pos, retune: false, sweep: {text: [speech, text, text-sample]}}

tagging:
  comparisons:
    dziadzio: {speech: speech, text: text} # Tables II and III

tables:
  dziadzio-4:
    title: "Performance of different LMs in ASR (Dziadzio et al.'s Table 4)"
    baseline: loop.none
    columns: [alpha, wer]
    rows:
      No LM: loop.none
      Speech-POS-gnc: loop.none.gnc-speech
      Text-sample-POS-gnc: loop.none.gnc-text-sample
      Text-POS-gnc: loop.none.gnc-text
      Speech-POS-only: loop.none.pos-speech
      Text-POS-only: loop.none.pos-text
      Text-sample-POS-only: loop.none.pos-text-sample
