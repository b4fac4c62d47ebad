## Recaps and blurbs

recap-task = Material for a recap of the story up to the end of { $chapter }. Tell a returning reader in a few paragraphs who wants what, what has just happened and what is still open. Use nothing but this, and hint at nothing that comes later.
blurb-task = Material for a blurb. Write a short one for somebody who has not begun the book: who the lead is, the trouble they are in, and what makes this story different. Give away nothing after the opening, and end on the question.
resume-task = Where the book stands at the end of { $chapter }. Tell the author in a few lines what has just happened, where the main people are and what is waiting, and ask how they want to go on.
recap-nothing = No chapter is written by then, so there is nothing to tell.
    .hint = Write or import a chapter first, or name a later one in asOf.
recap-chapter = { $chapter } { $title }
recap-person = { $name }
recap-earlier = Earlier
recap-latest = The last chapters
recap-opening = The opening
recap-ending = How the last chapter ends
recap-people = Main people
recap-threads = Still open
recap-next = Next
recap-outline = The outline of the next chapter

## Sequels

sequel-started = Started { $book } from { $from } as it stood after chapter { $number }. People: { $people }. Terms: { $terms }. Settings: { $settings }. A search also finds that book's prose up to there.
    .hint = From now on pass bookId, or choose one with webnovel_books action=use. The settings are today's, so check them for what only happens later.
sequel-from-prose = These had no card, and were read from the prose: { $names }. webnovel_query kind=character shows their cards, for you to check.
brief-follows = It starts from { $from }, after chapter { $number }. webnovel_query kind=search finds what happened there.
in-predecessor = { $from }, { $label }
predecessor-unread = This book follows { $from }, which you cannot open, so that book was not searched.
