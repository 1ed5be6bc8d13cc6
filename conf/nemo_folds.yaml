# nEMO has 9 speakers, who all read the same 90 sentences; an id ends with its sentence's number.
# Within a fold, no speaker and no sentence is in two sets. Every sentence is tested in exactly one fold.
# Tests take three of the six emotions: further readings of one sentence would cost time and add little.
speech:
  corpora:
    nemo:
      format: table
      dataset: nemo
      folds:
        a:
          train: {speakers: [IC0, KD0, SM0, TP0, WR0], ids: '_(4[1-9]|[5-8]\d|90)$'}
          dev: {speakers: [MK0, MP0], ids: '_(3[1-9]|40)$'}
          test: {speakers: [EB0, KS0], ids: '_(neutral|anger|sadness)_([12]?\d|30)$'}
        b:
          train: {speakers: [EB0, KD0, KS0, TP0, WR0], ids: '_([12]?\d|30|7[1-9]|8\d|90)$'}
          dev: {speakers: [MK0, MP0], ids: '_(6[1-9]|70)$'}
          test: {speakers: [IC0, SM0], ids: '_(neutral|anger|sadness)_(3[1-9]|[45]\d|60)$'}
        c:
          train: {speakers: [EB0, IC0, KS0, SM0, WR0], ids: '_(1[1-9]|[2-5]\d|60)$'}
          dev: {speakers: [MK0, MP0], ids: '_(\d|10)$'}
          test: {speakers: [KD0, TP0], ids: '_(neutral|anger|sadness)_(6[1-9]|[78]\d|90)$'}
