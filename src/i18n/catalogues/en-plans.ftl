## Texts that the story has left behind

impact-outdated = Outlines, summaries, settings and cards that may now disagree ({ $count }):
outdated = { $source } says “{ $quote }”, but { $cause }.
outdated-replaced = { $chapter } now has “{ $now }” in place of “{ $was }”
outdated-removed = { $chapter } no longer has “{ $was }”
outdated-dead = { $name } dies in { $chapter }
outdated-alive = { $name } does not die in { $chapter }
outdated-unwritten = “{ $planned }” was planned for { $chapter } and is not in its prose
outdated-hidden = { $chapter } has changed
outdated-way-out = To bring them into line one by one: webnovel_next action=redo step=align
outdated-none = No outline, summary, setting or card is known to disagree with the story.
outdated-kept = It stays as it is.
todo-outdated = Sentences in outlines, summaries, settings or cards that may disagree with the story: { $count }. To go through them: webnovel_next action=redo step=align
step-align = Bring a text into line with the story
step-keep-as-it-is = If it is right as it stands: `{ $call }`
step-offer-align = The story has changed, and outlines, summaries, settings or cards may now disagree with it (places: { $count }). To bring them into line first: `{ $call }`
align-needs-spoilers = This text has a hidden secret, shown as { $mark }, so it cannot be rewritten from what is here. If the author agrees, call webnovel_next spoilers=true to see all of it.
