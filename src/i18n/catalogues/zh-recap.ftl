## 前情提要和简介

recap-task = 这是前情提要的素材，到{ $chapter }为止。用两三段话告诉隔了一阵回来的读者：谁想要什么，刚发生了什么，还有什么悬着。只用下面的内容，不暗示后文。
blurb-task = 这是作品简介的素材。写一段短简介给还没看过的人：主角是谁，遇上了什么麻烦，这本书哪里不一样。开篇之后的事一概不透露，收在悬念上。
resume-task = 这是写到{ $chapter }时的情况。用几句话告诉作者：刚写了什么，主要人物都在哪里，还有什么等着写，再问作者想怎么往下接。
recap-nothing = 到那里为止还没有写好的章节，没有内容可讲。
    .hint = 请先写一章或导入，或在 asOf 里换一个靠后的章节。
recap-chapter = { $chapter } { $title }
recap-person = { $name }
recap-earlier = 此前
recap-latest = 最近几章
recap-opening = 开篇
recap-ending = 最后一章的结尾
recap-people = 主要人物
recap-threads = 还悬着的事
recap-next = 接下来
recap-outline = 下一章的章纲

## 续作和外传

sequel-started = 已从 { $from } 第{ $number }章之后开出新书 { $book }，带上了 { $people } 个人物、{ $terms } 个名词和 { $settings } 份设定。搜索时也会搜到原书到那一章为止的正文。
    .hint = 此后请带上 bookId，或用 webnovel_books action=use 选定一本。设定用的是现在的版本，请看看里面有没有后来才发生的事。
sequel-from-prose = 这些人原来没有人物卡，是从正文里读出来的，请用 webnovel_query kind=character 核对：{ $names }
brief-follows = 本书接在 { $from } 第{ $number }章之后。那边发生过什么，可用 webnovel_query kind=search 查。
in-predecessor = { $from } { $label }
predecessor-unread = 本书接在 { $from } 之后，但你打不开那本书，所以没有搜它。
