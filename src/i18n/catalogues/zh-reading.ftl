## Contradictions

contradictions-refused = 有的矛盾核对不上原文，这次一条都没有记下。
    .hint = 请照抄两处原文，或者去掉这几条，再调用一次。
quote-invented = { $path } 引的“{ $quote }”不在{ $place }里。
quote-differs = { $path } 引的“{ $quote }”不在{ $place }里，最接近的原文是“{ $near }”。
quote-ambiguous = { $path } 引的“{ $quote }”出现了不止一次，请引整句。
contradiction-elsewhere = { $path } 说的不是这次要读的章节。
contradiction-not-earlier = { $path }.because.chapter 写的是{ $chapter }，它在后面。请把两处引文对调，报到那一章上。
contradiction-no-text = { $path }.because.chapter 写的是{ $chapter }，它还没有提交过正文。
contradiction-one-passage = { $path } 的两处引文有重叠。矛盾若在一句之内，请分别引它的前后两半。
contradiction-repeated = { $path } 和另一条重复，没有再记。
contradiction-fixed = { $path } 引的原文已经被这次修改改掉，不必再记。
contradictions-not-stored = 这些矛盾已核对过原文，但这个令牌只能读，所以没有记下。
contradictions-open = { $book } 还有 { $count } 处前后矛盾
    .hint = 用 webnovel_commit 的 edits（带上 useDraft: false）改掉任何一处即可；若是有意为之，请在后一章用 waive 豁免。
contradictions-none = { $book } 在这个范围内没有待处理的矛盾。
    .hint = 这里只列复读时报上来的。要通查已写完的章节：webnovel_next action=redo step=audit
review-contradicted = 其中 { $count } 处是前后矛盾，请改掉或豁免。
todo-contradictions = 还有 { $count } 处前后矛盾，最近一处在{ $chapter }。查看：webnovel_query kind=contradiction
passage-of = { $chapter }：{ $quote }
change-later = 改后一处（{ $chapter }）更省事：{ $why }
change-earlier = 改前一处（{ $chapter }）更省事：{ $why }
cheaper-other-locked = 另一章已经锁定。
cheaper-fewer-chapters = 这种说法约有 { $these } 章，另一种约有 { $those } 章。
cheaper-same-chapter = 不过两处在同一章，改哪处都差不多。
cheaper-less-follows = 接着它往下写的内容更少。
word-sure = 确定
word-likely = 很可能
word-possible = 存疑
word-second_reading = 复读

## Edits

edits-refused = 有的修改对不上正文，这次一处都没有改。
    .hint = 每个 find 都要一字不差，而且在正文里只出现一次。请改正后把全部 edits 再发一遍。
edit-not-found = { $path } 要找的“{ $quote }”不在正文里。
edit-differs = { $path } 要找的是“{ $quote }”，正文里写的却是“{ $near }”。
edits-made-already = 这些修改上一次已经生效，没有再改一遍。
edits-took-draft = 改的是本章的草稿，它会取代已提交的正文。想直接改正文，请传 useDraft: false。
edit-ambiguous = { $path } 要找的“{ $quote }”出现了不止一次，请带上前后几个字。
edits-overlap = edits[{ $one }] 和 edits[{ $other }] 有重叠，请合成一条。
edits-leave-nothing = 这样改完，正文就一个字都不剩了。
text-or-edits = text 和 edits 只能选一个。
edits-not-saved = 这些修改没有保存。下次提交时请再带上，或用 webnovel_outline action=write_text 先存进草稿。
edits-need-choice = 这一章既有已提交的正文，又有一份没用上的草稿。要改草稿请传 useDraft: true；要改正文，请传 useDraft: false。

## Evidence

reading-heading = 复读
evidence-heading = 前文摘录（[章号]，列在本章相关的句子下面，¦ 处有省略）
evidence-others = 本章的其他句子
evidence-ending = 上一章结尾
evidence-deeper = 下面是你存疑的句子在前文里的更多出处。确实对不上的才报。
evidence-unmentioned = 前文没有一字不差的这些字眼（可能另有说法）：{ $words }
evidence-cut = 这个客户端显示不下，最不相干的几段前文没有列出。对哪一句存疑，可以用 doubts 再查。

## Audits

contradictions-need-audit = contradictions 只用于通查这一步。单独一章的矛盾请传给 webnovel_review。
audit-batch-done = 第{ $range }章查完，记下 { $count } 处矛盾，还剩 { $left } 章。
audit-given-up = 这次调用既没有 contradictions 也没有 text，通查到此为止。想接着查：webnovel_next action=redo step=audit chapters={ $range }
audit-read-first = 这次回复放不下正文。请先用末尾的调用逐章读完，再完成这一步。
step-audit-one = 通查{ $chapter }
audit-clean = 第{ $range }章通查完毕，没有记下任何矛盾。请告诉作者；用 text 写过的意见在手记里，也请一并转告。
audit-finished = 第{ $range }章通查完毕，共有 { $count } 处矛盾待处理，报告存在 { $file }。
    .hint = 请先把报告给作者看，等作者定了再改：webnovel_query kind=contradiction range={ $range }
audit-title = 第{ $range }章通查报告 { $date }
audit-lead = 共 { $count } 处矛盾，把握大的在前，其次是靠后的章节。这些是模型读出来的，动笔前请先看一眼两处原文。
