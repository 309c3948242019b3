"""Each kind of personal data that has a form of its own, in a module with a function `find`.

Every pattern takes linear time: it starts only at the edge of a run, and its repeats are bounded.
"""

from tfner.redaction.recognisers import (
    addresses,
    bank,
    columns,
    credentials,
    emails,
    fields,
    handles,
    internet,
    national_ids,
    numbers,
    other_scripts,
    phones,
    titles,
)

# The form proves what these are, whatever the network makes of them. The first has the last word.
SURE = (credentials.find, emails.find, bank.find, internet.find, phones.find, national_ids.find)
# These add to what the network finds.
LIKELY = (fields.find, columns.find, handles.find, addresses.find, titles.find)
# These are hidden unless the network vouches for them.
DOUBTFUL = (phones.find_national, numbers.find, other_scripts.find)
