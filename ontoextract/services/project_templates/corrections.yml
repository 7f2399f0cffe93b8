# Corrections, by series and year. Each outranks what the pages say. For example:
#
# FERN 2027:
#   submissionDeadline: 2027-04-16
#   timeZone: AoE
#   note: Mail from the chair
