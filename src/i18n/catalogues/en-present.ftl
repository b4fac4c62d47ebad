## The present, in a brief

brief-present = How things stand
brief-unplanned = This chapter has no outline. Go on from the ending below, and follow what the author has asked for.
brief-deadline = Deadline, { $left }. From { $chapter }: “{ $quote }”
brief-panel = { $name }'s panel in { $chapter }: { $figures }
brief-balances = { $name } has: { $figures }
brief-last-seen = last seen in { $chapter }: “{ $quote }”
label-in-prose = Also in the story lately
brief-card-of = the card of { $name }
brief-outdated = Out of date: { $source } gives { $was }. For { $name }, go by { $now }.
word-emotional_state = mood
word-situation = situation
word-motivation = motive
word-personality = personality
word-description = description
word-background = background
word-relations = relations
word-arc = arc
word-notes = notes
word-tier = importance
word-state = state
word-status = status
word-level = level
word-cultivation = cultivation
word-identity = identity
word-faction = faction
word-appearance = appearance
## Taking over an imported book

step-confirm-cast = Confirm the cast (1 of 3)
step-present = Settle how each person stands after chapter { $last } (2 of 3)
step-threads = Read the last chapters and name the open threads (3 of 3)
step-catch-up = Record the imported { $chapters }
step-people = The people
step-on-file = On file, and perhaps out of date: { $card }
step-earlier-titles = The chapters before these: { $titles }
step-decline-planning = If the author writes without outlines, this call skips all planning from now on: `{ $call }`
planning-declined = The book is now written without outlines. webnovel_next action=redo step=planning brings them back.
planning-resumed = The book is planned again.
planning-needed = a strict book cannot do without its outlines.
    .hint = An owner can change that with webnovel_init workflow=gated.
take-over-recorded = Done: { $step }.
take-over-skipped = The other steps of taking the book over are skipped too. webnovel_next action=redo step=confirm_cast takes them up again.
take-over-resumed = Taking the book over goes on.
nothing-to-take-over = the last chapter has its facts, so there is nothing to take over.
    .hint = webnovel_next action=redo step=catch_up records earlier imported chapters.
records-needed = records needs one entry for each chapter of the step, with its chapter and summary.
records-saved = Records saved: { $count }. Imported chapters that still have none: { $left }.
records-refused = the records of { $chapters } were not saved. Others that were: { $saved }.
    .hint = Correct them, and send only those again, with the same step.
pending-left = Chapters still to record, including these: { $count }
pending-on-file = These people of the batch are on file: { $names }
pending-open-debts = Still open at the end of the book: { $names }
todo-pending = { $count ->
        [one] 1 imported chapter has
       *[other] { $count } imported chapters have
    } no facts yet. Writing does not wait for that. To fill them in: webnovel_next action=redo step=catch_up
step-texts = The chapters
step-needs-logline = Every brief says what the book is about, and nobody has said that yet. Call webnovel_init with its genre, and with a logline of one or two sentences. The book opens like this: { $opening }
