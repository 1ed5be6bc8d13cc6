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

published:
  dziadzio-4:
    source: "S. Dziadzio et al., Comparison of Language Models Trained on Written Texts and Speech Transcripts in the
      Context of Automatic Speech Recognition, Table 4"
    data: tag models of NKJP 1M, and 855 utterances from six Polish corpora
    columns: wer_reduction
    rows:
      test Speech-POS-gnc: "29.5"
      test Text-sample-POS-gnc: "28.0"
      test Text-POS-gnc: "27.8"
      test Speech-POS-only: "27.1"
      test Text-POS-only: "26.5"
      test Text-sample-POS-only: "25.9"
  dziadzio-2:
    table: dziadzio.round_robin
    source: S. Dziadzio et al., Table II
    data: the transcripts and the written texts of NKJP 1M
    datasets: nkjp
    columns: [S-T, S-T sd, S-S, S-S sd, T-T, T-T sd]
    rows:
      "1": 30.3 | 2.0 | 14.1 | 5.1 | 17.2 | 3.6
      "2": 418.8 | 42.6 | 127.2 | 28.2 | 182.5 | 49.0
      "3": 2281.4 | 482.7 | 1205.1 | 215.8 | 1628.4 | 274.3
  dziadzio-3:
    table: dziadzio.overlap
    source: S. Dziadzio et al., Table III, whose formula divides by the union, though most of its figures fit a division by k
    data: the transcripts and the written texts of NKJP 1M
    datasets: nkjp
    columns: [S-T over k, S-S over k, T-T over k]
    rows:
      pos 1 2: 100.0 | 100.0 | 100.0
      pos 1 5: 100.0 | 100.0 | 100.0
      pos 1 10: 90.0 | 100.0 | 100.0
      pos 2 35: 78.6 | 94.3 | 100.0
      pos 2 70: 77.1 | 95.7 | 100.0
      pos 2 140: 74.3 | 93.6 | 98.6
      pos 3 250: 64.6 | 89.2 | 97.2
      pos 3 500: 63.9 | 90.2 | 96.4
      pos 3 1000: 64.6 | 89.2 | 95.8
      pos-gnc 1 20: 85.0 | 100.0 | 100.0
      pos-gnc 1 40: 87.5 | 95.0 | 98.0
      pos-gnc 1 80: 85.0 | 97.5 | 98.8
      pos-gnc 2 400: 70.6 | 88.8 | 97.8
      pos-gnc 2 800: 72.8 | 87.4 | 95.8
      pos-gnc 2 1600: 70.5 | 85.9 | 94.6
