### Repairs to a text that was sent, and guards for the text that it replaces

cleaned-heading = The heading “{ $line }” was taken out of the text. Exports add their own.
cleaned-title = The title “{ $given }” is stored without its number and heading marks.
cleaned-reasoning = { $count } characters of the model's reasoning were taken out of the text.
cleaned-fence = The code fence around the text was taken off.
cleaned-escapes = The text had \n written out as two characters. Those are now line breaks.
cleaned-remark = The remark “{ $line }” is not part of the story, and was taken out.
cleaned-footer = The footer “{ $line }” was taken off.
draft-edited-by-hand = the author edited the draft of { $chapter } by hand.
    .hint = Commit it with useDraft: true and no text. Or read it with webnovel_outline action=read scope=text chapter={ $argument }, keep their changes, and pass baseRevision={ $revision }.
refused-text-kept = The author's draft stays as it is. The text that was sent is kept in { $file }.
replacement-too-short = { $document } has a word count of { $old }, and the text that would replace it only { $new }.
    .hint = To add to it, pass append: true. If you mean to replace it, pass baseRevision={ $revision }.
replacement-omits = “{ $note }” takes the place of a passage, so that passage would be lost from { $document }.
    .hint = A write replaces the whole text. Send all of it, or add to it with append: true.
