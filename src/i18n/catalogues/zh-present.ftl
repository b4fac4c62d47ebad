## 简报里的现状

brief-present = 眼下的情况
brief-unplanned = 本章没有章纲。接着下面的结尾往下写，作者有交代的照办。
brief-deadline = 期限（{ $left }），见{ $chapter }：“{ $quote }”
brief-panel = { $name }在{ $chapter }的面板：{ $figures }
brief-balances = { $name }的余额：{ $figures }
brief-last-seen = { $chapter }最后写到：“{ $quote }”
label-in-prose = 近来还写到
brief-card-of = { $name }的人物卡
brief-outdated = { $source }里写的“{ $was }”已经过时，{ $name }以{ $now }为准。
word-emotional_state = 心境
word-situation = 近况
word-motivation = 动机
word-personality = 性格
word-description = 简介
word-background = 来历
word-relations = 关系
word-arc = 成长线
word-notes = 备注
word-tier = 戏份
word-state = 状态
word-status = 状态
word-level = 等级
word-cultivation = 修为
word-identity = 身份
word-faction = 势力
word-appearance = 外貌
## 接手导入的书

step-confirm-cast = 核对人物（共三步，第一步）
step-present = 确定各人在第{ $last }章之后的状况（第二步）
step-threads = 读最后几章，列出未了的线索（第三步）
step-catch-up = 补登记{ $chapters }
step-people = 人物
step-on-file = 已登记的（可能过时）：{ $card }
step-earlier-titles = 再往前的章节：{ $titles }
step-decline-planning = 作者如果不写大纲，这一个调用就能跳过今后所有规划：`{ $call }`
planning-declined = 本书从此不写大纲，直接写正文。想恢复，用 webnovel_next action=redo step=planning。
planning-resumed = 本书恢复写大纲。
planning-needed = 严格模式的书不能没有大纲。
    .hint = 所有者可以用 webnovel_init workflow=gated 放宽。
take-over-recorded = 已完成：{ $step }。
take-over-skipped = 接手的其余步骤也一并跳过了。想重来，用 webnovel_next action=redo step=confirm_cast。
take-over-resumed = 继续接手这本书。
nothing-to-take-over = 最后一章已经登记过，不需要再接手。
    .hint = 要补更早的导入章节，用 webnovel_next action=redo step=catch_up。
records-needed = 这一步给出的每一章都要在 records 里写一条，带上 chapter 和 summary。
records-saved = 已登记 { $count } 条，还有 { $left } 章没有登记。
records-refused = { $chapters }没有登记上，其余 { $saved } 条已保存。
    .hint = 改好后只重发这几条，step 不变。
pending-left = 连这几章，还有 { $count } 章要补登记
pending-on-file = 这几章里已登记的人物：{ $names }
pending-open-debts = 写到最新一章仍未了结的伏笔：{ $names }
todo-pending = 有 { $count } 章导入后还没有登记，不影响往下写。想补就用 webnovel_next action=redo step=catch_up。
step-texts = 正文
step-needs-logline = 每份简报都会带上这本书讲什么，现在还没人写过。请调用 webnovel_init，传入 genre，再用一两句话写个 logline。本书的开头是这样的：{ $opening }
