# GlobalPhone's standard splits, by language prefix and speaker number. The other speakers train.
RU:
  dev: 005 033 042 065 078 097 103 106 110 122
  test: 002 027 036 063 069 092 102 104 109 112
PL:
  dev: 005 011 012 030 040 041 046 063 090 097
  test: 001 004 009 023 031 033 043 044 050 098
