## 和正文对不上的大纲、摘要、设定和人物卡

impact-outdated = 这些大纲、摘要、设定和人物卡可能对不上了（{ $count } 处）：
outdated = { $source }写着“{ $quote }”，可是{ $cause }。
outdated-replaced = { $chapter }已把“{ $was }”改成“{ $now }”
outdated-removed = { $chapter }里已经没有“{ $was }”
outdated-dead = { $name }在{ $chapter }死了
outdated-alive = { $name }在{ $chapter }并没有死
outdated-unwritten = { $chapter }原定要写的“{ $planned }”，正文里没有写
outdated-hidden = { $chapter }有了改动
outdated-way-out = 要逐个改过来，用 webnovel_next action=redo step=align
outdated-none = 没有发现和正文对不上的大纲、摘要、设定或人物卡。
outdated-kept = 这一份保持原样。
todo-outdated = 大纲、摘要、设定或人物卡里有 { $count } 处可能和正文对不上了。要逐个处理，用 webnovel_next action=redo step=align
step-align = 按正文改过来
step-keep-as-it-is = 如果它本来就没错：`{ $call }`
step-offer-align = 正文有了变动，大纲、摘要、设定或人物卡里有 { $count } 处可能对不上了。想先改过来：`{ $call }`
align-needs-spoilers = 这份文字里有隐藏的秘密（显示为 { $mark }），照下面的内容没法重写。作者同意的话，用 webnovel_next spoilers=true 看全文。
