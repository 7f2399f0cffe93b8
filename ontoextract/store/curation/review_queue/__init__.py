"""What a person should review. Start with `all_concerns.review`, which calls one function for each concern.

`value_concerns`, `source_concerns`, `register_concerns` and `twins` hold those functions. Each yields
`remarks.ReviewRemark`, most of them about one `reviewed_record.ReviewedRecord`. `stakes` says which remarks are in the
queue, and in what order.
"""
