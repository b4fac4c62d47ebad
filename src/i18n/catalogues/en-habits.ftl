## The habits of machine-sounding prose

word-habit_not_but = “not X but Y”
word-habit_dashes = dashes
word-habit_similes = tacked-on similes
word-habit_fragments = runs of fragments
word-habit_silences = not answering
word-habit_muted_manner = muted manner
word-habit_openers = “But” and “Then” openers
word-habit_few_connectives = few connectives
word-habit_few_commas = few commas
word-habit_no_exclamation = no exclamation

habit-not-but = “Not X but Y”: { $count }.
    .hint = Drop the denial, and state Y.
habit-dashes = Dashes: { $count }.
    .hint = Keep those for a true interruption, and run the rest into the sentence.
habit-similes = Similes tacked on to a sentence: { $count }.
    .hint = Keep the best one, and stop the others before the comparison.
habit-fragments = Runs of very short sentences: { $count }.
    .hint = Join each run into one sentence.
habit-silences = Times that someone is silent or does not answer: { $count }.
    .hint = Let them answer, or say what they do instead.
habit-muted-manner = Low, flat or quiet voices: { $count }.
    .hint = Cut the label, and let the words carry the tone.
habit-openers = Sentences that open with “But” or “Then”: { $count }.
    .hint = Join each to the sentence before, or drop the word.
habit-few-connectives = Connectives such as “though”, “of course” and “after all”: { $count }.
    .hint = Let the narrator say how one thing bears on the next.
habit-few-commas = Commas for each full stop: { $ratio }, so the prose is choppy.
    .hint = Join the sentences that tell one action.
habit-no-exclamation = Exclamation marks: { $count }.
    .hint = Where someone would raise their voice, let them. A quiet chapter needs none.
habits-shown-for = The counts and passages are those of { $chapter }.

## Their trend over the book

habit-trend-heading = Machine-sounding habits: { $flagged } of { $read } chapters have enough of them for a finding.
habit-trend-sampled = That is an even sample of { $chapters } chapters. A range of up to { $most } is read in full.
habit-trend-empty = There is no committed chapter to measure in that range.
habit-trend-units = Each figure is the mean of its chapters, for 3,000 characters or 1,500 English words. Commas are for each full stop, and exclamation marks for each chapter. The figures describe style. They do not say who wrote a text, or what an AI detector will make of it.
habit-trend-most = { $habit } (at most { $limit }): past the limit in { $past } of { $judged } chapters
habit-trend-least = { $habit } (at least { $limit }): short of it in { $past } of { $judged } chapters
habit-trend-change = { $early } in the first third, { $late } in the last
habit-trend-connectives = connectives
habit-trend-commas = commas
habit-trend-exclamations = exclamation marks
habit-trend-chapters = Chapters
habit-trend-flagged = With a finding
web-habits = Style

option-retired = { $path } is no longer checked, and was ignored. machine-tells now weighs ten habits together.
