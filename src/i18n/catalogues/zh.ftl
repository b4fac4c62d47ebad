### Simplified Chinese messages; Traditional is converted from these. Keys are those of en.ftl.

## Every reply

failed = 失败：{ $why }
notices = 提示：
more = 还没列完（共 { $total }）：加上 cursor={ $cursor } 再调用一次。
status-line = { "[" }{ $book }] { $chapters } 章 · { $length } · 下一章 { $next } · 未收伏笔 { $debts }
and-more = 另有 { $count } 项
found = 共 { $count } 项。
labelled = { $label }：{ $value }
with-aside = { $name }（{ $aside }）
quoted = “{ $text }”
did-you-mean = 是不是指：{ $near }？
length-words = { $count } 词
length-characters = { $count } 字
length-bare = 不计标点 { $count }
chapter-number = 第{ $number }章
chapter-count = { $count } 章
part-number = 第{ $number }部
volume-number = 第{ $number }卷
former-chapter = 已删除的{ $chapter }
already-applied = 这件事之前已经办过，这次没有改动。

## Arguments that are refused

bad-arguments = 参数有误。
    .hint = 没有任何改动。请改正后重新调用。
unknown-tool = 没有 { $tool } 这个工具。
    .hint = 可用的工具：{ $tools }。
arg-missing = 缺少 { $path }。
arg-missing-choice = 缺少 { $path }，可选：{ $choices }。
arg-unknown = 这里没有 { $path } 这个参数，可用的有：{ $known }。
arg-twice = { $path } 给了两次，而且值不一样。
arg-not-a-choice = { $path } 不能是“{ $given }”，可选：{ $choices }。
arg-not-whole = { $path } 不能是“{ $given }”，应为 { $min } 到 { $max } 的整数。
arg-not-number = { $path } 不能是“{ $given }”，应为不超过 30 位的数字。
arg-not-chapter = { $path } 不能是“{ $given }”，应为 0 到 { $max } 的章号，或“楔子”这样的短名称。
arg-not-text = { $path } 不能是 { $given }，应为文字。
arg-not-object = { $path } 不能是“{ $given }”，应为对象。
arg-has-nul = { $path } 里有 NUL 字符，文本文件不能包含它，请删除。
arg-broken-json = { $path } 像是写在字符串里的 JSON，但格式有误：{ $cause }。
arg-unreadable = 无法读取 { $path }：{ $cause }。
arg-too-long = { $path } 超过了 { $limit } 字的上限。
arg-too-many = { $path } 超过了 { $limit } 项的上限，其余的请另行提交。
arg-too-many-values = { $path } 超过了 { $limit } 个值的上限，其余的请另行提交。
arg-too-deep = { $path } 的嵌套超过了 { $limit } 层的上限。
bad-range = chapterRange 不能是“{ $given }”，应写成 1-65 这样。
bad-ranges = { $path } 不能是“{ $given }”，应写成 7、1-14 或 1-14,247 这样。
bad-date = date 不能是“{ $given }”，应写成 2026-03-09 这样。
chapter-or-range = chapters 用来检查已提交的章节，不能和 chapter、text、deltas、verdict、evidence、contradictions、plagiarism 同时使用。
text-or-draft = text 和 useDraft 只能选一个。
name-is-pronoun = { $path } 是代词“{ $name }”，请写人物的名字。
name-has-no-letters = to 是“{ $name }”，但名字里至少要有一个字或数字。
name-is-shared = { $path } 的“{ $name }”可能指{ $names }，请写全名。
protagonist-unnamed = 第一次使用 deltas.protagonist 时需要给出 name。
quantity-empty = { $path } 需要 change 或 balance。
fact-unknown = retract 里的 { $id } 号事实不存在，编号可用 webnovel_query kind=chapter 查到。
fact-elsewhere = retract 里的 { $id } 号事实属于{ $chapter }，请在那一章撤回。
brief-too-small = 简报的 maxChars 至少为 { $min }。
as-of-has-no-meaning = 这里不能用 asOf：这项操作针对的是现在的整本书。
    .hint = 请去掉它。要看截至某一章的情况，请把 asOf 传给 context、query 或 status。
pov-has-no-meaning = 这一类查询不能用 pov，因为这些内容不分谁知道、谁不知道。
    .hint = 请去掉它，或改查 search、timeline、knowledge，或章节列表。
range-has-no-meaning = 这一类查询看的是写到某一章时的状态，不能用 range。
    .hint = 请改用 asOf，填最后一章。

## Arguments that are repaired

arg-read-as = { $path }：{ $given } 已按 { $value } 处理。
arg-moved = { $path } 已按 { $to } 处理。
arg-nested = { $path } 已按嵌套字段处理。
arg-unwrapped = { $path } 里的内容已上移一层。
arg-unpacked = { $path } 是写在字符串里的 JSON，已解开。
arg-read-as-list = { $path } 已按列表处理。
arg-read-as-object = { $path } 是列表，已合并为一个对象。
arg-run-together = { $path } 里的每个对象已合成一段文字。
arg-blank = { $path } 是空的，已忽略。
arg-ignored = { $path } 在这里用不上，已忽略。

## Books and access

bad-book-id = “{ $book }”不能用作书的简称。
    .hint = 请使用 1 到 64 个文字、数字、- 或 _，且不以 - 开头。
book-not-found = 没有 { $book } 这本书。
    .hint = 用 webnovel_books 查看已有的书，或用 webnovel_init 新建。
book-escapes = { $book } 是指向书库之外的链接。
    .hint = 请把这本书的真实文件夹移进书库。
no-books = 还没有任何书。
    .hint = 请用 webnovel_init 新建。
which-book = 你有不止一本书，例如 { $books }。
    .hint = 请传入 bookId，或用 webnovel_books action=use 选定一本。
book-busy = 这本书正忙着处理别的事。
    .hint = 请稍后重试。
role-too-low = 这件事需要{ $needed ->
        [owner] 所有者
        [writer] 写手
        [reviewer] 审稿人
       *[reader] 读者
    }权限，你现在是{ $role ->
        [owner] 所有者
        [writer] 写手
        [reviewer] 审稿人
       *[reader] 读者
    }。
    .hint = 请交给作者，用所有者令牌来办。
token-ended = 你的令牌已被撤销或已过期，这件事没有办。
    .hint = 请向作者要一个新令牌。
token-for-one-book = 这个令牌只能用于 { $book }。
    .hint = 要开新书，请向作者要一个不限书的令牌。
book-has-prose = { $book } 里有正文或草稿。
    .hint = 仍要移到回收站，请加上 --force。
too-many-books = 这个账户最多存 { $limit } 本书，已经满了。
    .hint = 请让服务器管理员移除一本，或调高 --max-books。
too-many-calls = 这个账户每分钟最多调用 { $limit } 次。
    .hint = 请等 { $seconds } 秒再试。这次调用没有执行。
disk-limit = 空间不够：这个账户的上限是 { $limit } KiB，已用 { $used } KiB。
    .hint = 这次的内容没有保存。请让服务器管理员移除一本书，或调高 --max-disk。
backup-unusable = 备份无法使用：{ $cause }。
    .hint = 没有恢复任何内容。请检查路径，或换一份更早的备份。
books-heading = 共 { $count } 本书：
book-row = `{ $book }` 《{ $title }》 · { $chapters } 章 · { $length }
book-chosen = 此后不写 bookId，就默认是 { $book }。
book-created = 新书《{ $title }》已建好，简称 { $book }（{ $language }），附设定模板：{ $settings }。
    .hint = 接下来调用 webnovel_next，它会带着你一步步筹备。
book-amended = 《{ $title }》（{ $book }，{ $language }）已经建过，这次只改了你给出的几项。
book-forked = 已从 { $from } 开出分支 { $book }，共 { $chapters }。
    .hint = 此后请带上 bookId，或用 webnovel_books action=use 选定一本。
book-exists = 已经有一本叫 { $book } 的书。
    .hint = 请在 to 里给分支另起一个简称。

## Scale and status

scale = 规模
scale-target = 目标
scale-old = 原来
scale-new = 现在
scale-length = 总字数
scale-chapters = 章数
scale-chapter-range = 合理章数
scale-parts = 部
scale-volumes = 卷
scale-tiers = 力量层级
scale-villains = 反派层级
scale-suspense = 悬念层级
scale-summary = 目标：{ $length }，{ $chapters } 章，{ $parts } 部，{ $volumes } 卷
status-totals = { $chapters } 章 · { $length }
status-percent = 已完成 { $percent }%
division-progress = 第{ $range }章，已写 { $written }/{ $planned }
todo = 待办
todo-impact = 别处改过之后，{ $chapter }对不上了（{ $findings }）：先 webnovel_review chapter={ $argument }，改好再提交，或用 waive 豁免
todo-more-impact = 别处的改动还影响了：{ $chapters }
todo-empty = { $chapter }还是空的：webnovel_context chapter={ $argument }，然后 webnovel_commit
todo-refused = { $chapter }被退回，已存为草稿：先 webnovel_review chapter={ $argument } 再提交，或用 webnovel_outline action=discard_draft chapter={ $argument } 丢弃
todo-draft = { $chapter }的草稿还没提交：webnovel_commit chapter={ $argument }
todo-unreviewed = { $chapter }被手动改过，尚未检查：webnovel_commit chapter={ $argument }
todo-overdue = { $count } 条伏笔已逾期，请回收、放弃或改期，最早的有：{ $debts }
todo-due-soon = { $count } 条伏笔即将到期：{ $debts }
debt-due = { $name }（第{ $due }章）
todo-archive = 第{ $number }部已写完，该写总结了：webnovel_outline action=archive_part part={ $number }
todo-countdown = 第{ $number }部还剩 { $left } 章，该收线了
todo-pacing = 节奏：{ $line }
todo-settings = 填写设定模板（{ $names }）：webnovel_outline action=write_setting，附上 name 和 text
todo-master = 写总纲：webnovel_outline action=write_master
todo-canon = 登记开篇人物：webnovel_commit chapter=0，附上 deltas
todo-outline = 写第{ $number }章章纲：webnovel_outline action=write_chapter chapter={ $number }
todo-write = 写第{ $number }章：先 webnovel_context chapter={ $number }，再 webnovel_commit

## Documents

doc-master = 总纲
doc-part = 第{ $number }部部纲
doc-part-summary = 第{ $number }部总结
doc-volume = 第{ $number }卷卷纲
doc-volume-summary = 第{ $number }卷总结
doc-outline = { $chapter }章纲
doc-text = { $chapter }正文
doc-draft = { $chapter }草稿（未提交）
doc-setting = 设定“{ $name }”
doc-note = { $date } 手记
document-saved = 已保存到 { $book }：{ $document } · 第 { $revision } 版 · { $length } · { $file }
document-read = { $document } · 第 { $revision } 版 · { $length }
document-not-found = 还没有{ $document }。
    .hint = 用 webnovel_outline action=list 查看已有的内容。
draft-next = 可以用 append 续写，用 edits 修改。写完后调用 webnovel_next。
draft-discarded = 已丢弃 { $book } { $chapter }的草稿，文字仍可在 webnovel_history 查到。
no-draft = { $chapter }没有草稿。
bad-setting-name = “{ $name }”不能用作设定的名字。
    .hint = 请使用含有文字或数字的名字。
text-too-long = 这份稿子超过了 { $limit } 字的上限。
    .hint = 请拆成几章或几份。
text-covered = 会泄露隐藏秘密的句子已经遮住。要改这份稿子，请加上 spoilers: true 重新读取。
text-is-veiled = 稿子里有 { $mark }，这样保存会抹掉被遮住的句子。
    .hint = 请加上 spoilers: true 重新读取后再修改。
board-start = 本卷开局
board-promise = 本卷许诺
board-payoffs = 本卷要兑现
board-mysteries = 留到卷后
board-outside = 卷纲有个节点在第{ $number }章，不在本卷（{ $range }）之内。
card-saved = 已保存到 { $book }。人物卡现在是：
design-ignores-state = 这几项要跟着剧情变，所以没有改：{ $fields }。请在发生变化的那一章用 deltas 登记；开篇状态写在第0章。
design-outdated = 已记在{ $chapter }，但后文又有变化，现状仍以后文为准：{ $facts }
summary-too-long = 总结有 { $lines } 行，上限是 { $limit } 行。
    .hint = 只保留后面各部用得到的内容。
division-unfinished = { $division }要到第{ $end }章才结束，现在还没写到。
range-overlaps = 这个范围与{ $other }（{ $range }）重叠。
stale-revision = 这份稿子又改过了，现在是第 { $revision } 版，不是第 { $base } 版。
    .hint = 请重新读取（正文要加 committed: true）、合并改动，再传入 baseRevision={ $revision }。
edited-by-hand = 作者手动改过这份稿子。
    .hint = 请先读取（正文要加 committed: true）并保留作者的改动，再传入 baseRevision={ $revision }。

## Chapters

bad-chapter-label = 没有叫“{ $label }”的章节。
    .hint = 请使用章号。不编号的章节，名称应以楔子、序章、番外、尾声等开头。
no-room = 这个位置插的不编号章节太多，放不下{ $chapter }了。
    .hint = 请给它一个章号，或放到下一章之后。
chapter-not-committed = { $chapter }还没有提交。
    .hint = 目前最后提交的是第{ $last }章。
chapter-after = { $chapter }在{ $limit }之后。
    .hint = 去掉 asOf 即可读取。
range-empty = 这个范围内没有已提交的章节。
    .hint = 目前最后提交的是第{ $last }章。
canon-has-no-text = 第0章只记开篇之前就有的人和事，没有正文、章纲、简报和线索。
    .hint = 故事从第1章或“楔子”开始。
canon-has-no-evidence = 第0章没有正文，evidence 已忽略。
text-needed = { $chapter }还没有正文。
    .hint = 请传入 text，或先用 webnovel_outline action=write_text 保存草稿。

## Review and commit

review-passed = 通过：{ $subject }，{ $length }，另有 { $others } 条警告或提醒。
review-failed = 未通过：{ $subject }，{ $length }，{ $errors } 条错误，另有 { $others } 条警告或提醒。
    .hint = 请逐条修改，或在 webnovel_commit 里按 id 豁免（waive）。
reviewed-draft = 这次检查的是草稿。
in-chapters = 第 { $chapters } 章
plagiarism-unconfigured = 没有查重：服务器还没配置搜索服务。
    .hint = 服务器管理员可以设置 WEBNOVEL_SEARCH_URL。
plagiarism-no-phrases = 没有查重：正文里的句子都太短，没法搜索。
plagiarism-unreachable = 没有查重：搜索服务出错（{ $cause }）。
    .hint = 请稍后再试，或检查 WEBNOVEL_SEARCH_URL 和 WEBNOVEL_SEARCH_TOKEN。
plagiarism-partial = 查重没有完成：抽了 { $total } 句，只查成 { $checked } 句，其中 { $found } 句网上有；其余的搜索出错（{ $cause }）。
    .hint = 请稍后再试。
plagiarism-clear = 查重：抽查的 { $total } 句在网上都没有找到。正文的其余部分没有查。
plagiarism-found = 查重：抽查了 { $total } 句，有 { $found } 句在网上找到了。
phrase-on-the-web = 这句话也见于 { $url }，网页上的原文是：“{ $passage }”
    .hint = 除非那是你自己发表的，请改写这一段。
review-stopped = 第{ $number }章及之后的还没检查，请再查一次这些章节。
because = 依据（{ $chapter }）：{ $quote }
committed = 已提交到 { $book }：{ $chapter }，第 { $revision } 版
committed-already = 此前已提交到 { $book }，没有改动：{ $chapter }，第 { $revision } 版
fact-count = { $count } 条事实
gate-refused = { $chapter }未能提交，有 { $errors } 条错误。
    .hint = 请逐条修改，或在 waive 里写明 id 和 reason 来豁免。原来的 deltas 和其他字段没有保存，再交时要一并带上。
chapter-gap = 提交{ $chapter }就跳章了：下一章应是第{ $next }章。
    .hint = 请按第{ $next }章提交。确实要跳章，可由所有者加上 force 提交。
text-mostly-different = { $chapter }已有正文，而且和这次的大不相同。
    .hint = 确实要替换，请传入 baseRevision={ $revision }；否则请核对章号。
too-many-facts = 这次提交超过了 { $limit } 条事实的上限。
    .hint = 请先提交一部分，再对同一章提交其余的。
kept-as-draft = 正文已存为草稿；传入 useDraft: true 即可提交，不必重发。
draft-left = 本章还有一份草稿没有用上，因为它被退回过、手动改过，或比正文还旧。要提交它，请传 useDraft: true。
draft-superseded = 这份正文取代了本章的草稿，草稿仍可在 webnovel_history 查到。
receipt-stale = 读过简报之后，章纲、设定或前文又改了；最新的简报请用 webnovel_context 读取。
no-facts = 本章没有登记任何事实，后面的简报和检查就不知道这一章有什么变化。可以带上 deltas 再提交一次。
later-unchecked = 这次改动波及的章节太多，一次查不完。其余请用：webnovel_review chapters={ $first }-{ $last }
facts-retracted = 这些事实的依据已不在正文里，已撤回：{ $facts }
facts-replaced = 这些事实已撤回或替换：{ $facts }
facts-without-evidence = 这些事实当初没附依据，先保留，请核对改稿后是否还成立：{ $facts }
evidence-reworded = 这些事实的依据改了措辞，请核对是否还成立：{ $facts }
facts-lost-evidence = 这些事实的依据已不在正文里，暂未撤回：{ $facts }
facts-outlast-evidence = 这些事实的依据已不在正文里，但属于人设或世界观，所以保留；不再成立的请用 retract 撤回：{ $facts }
facts-kept-beside = 新登记的变化另有依据，所以本章原有的这些变化也还留着；若本想替换，请用 retract 撤回：{ $facts }
quantity-requoted = 本章已记过 { $name } { $change }，只是依据不同，这里只算一次。若确实发生了两次，请把两笔一起提交。
secret-unhidden = 有一条隐藏的秘密被撤回了，此后大纲和设定里提到它的句子不再遮住。
    .hint = 若非本意，请撤销：webnovel_revise action=undo
fact-already-gone = { $id } 号事实此前已经撤回。
finding-unknown = 没有 { $id } 这条问题，无从豁免。如果问题出在 deltas 上，请连同 deltas 一起再交。
waiver-unknown = 本章没有 { $id } 这条豁免。跨章的豁免要在当初给出它的那一章撤回。
waived-until = 已豁免至第 { $number } 章：{ $id }
until-chapter = 至第 { $number } 章
findings-forced = 这些错误已强制放行，修改历史里会注明：{ $ids }
debt-not-recorded = 前文没有埋过“{ $name }”，所以这一条没有登记。
debt-amended = “{ $name }”已在{ $chapter }埋下，这次只更新它的说明和安排。
debt-already-closed = “{ $name }”{ $outcome }（{ $chapter }）。新的伏笔请另起名字。
new-people = 新登记的人物：{ $names }
new-person = { $path }：“{ $name }”此前没有登记，按新人物处理。
new-person-near = { $path }：“{ $name }”此前没有登记，按新人物处理。是不是指：{ $near }？
protagonist-changed = 从这里起主角是{ $new }，不再是{ $old }。
new-name-near = “{ $name }”是新登记的，但与已有的{ $near }很像。如果是同一个，请带上 replaceFacts，用已有的写法重新提交。
name-read-in-full = { $path }：“{ $given }”按{ $name }处理。若另有其人，请给出更完整的名字。
alias-shared = “{ $alias }”同时也指{ $other }。
quantity-unowned = { $path } 没写 owner，本书也还没登记主角，所以{ $name }单独计数，不算在任何人名下。
nothing-to-lose = 本章之前，{ $name }没有叫“{ $entry }”的物品、别名、能力或误解。
item-handed-over = { $item }已从{ $from }转到{ $to }手中。
ladder-merged = 这些境界已并入力量体系，现在是：{ $tiers }。

## Verdicts and approvals

plan-alone = plan 检查的是某一章已保存的章纲，只能与 chapter 同用。
verdict-incomplete = verdict 缺少这些维度：{ $dimensions }。
verdict-unquoted = { $path } 需要一句正文里的 quote；判为不通过时也可以只写 note。
verdict-misquotes = { $path } 引的“{ $quote }”不在正文里。请照抄原文。
verdict-quote-short = { $path } 引的“{ $quote }”太短，说明不了问题。请至少照抄 { $characters } 个字（英文 { $words } 个词）。
verdict-quote-shared = { $path } 和 { $other } 引的是同一处，或互有重叠。请为它另引一处相关的正文。
verdict-quotes-few = 这份正文很短，几个维度可以引同一句，但 verdict 至少要引到 { $needed } 个不同的句子，现在只有 { $count } 个。
verdict-on-own-text = 这本书规定，写稿的人不能审自己的稿。
    .hint = 请存好草稿，由审稿人用自己的令牌调用 webnovel_next。
verdict-passed = 已记入 { $book }：这一稿通过审稿。
    .hint = 请接着调用 webnovel_next。
verdict-failed = 已记入 { $book }：第 { $round } 轮未通过（{ $dimensions }）。
    .hint = 请接着调用 webnovel_next。
verdict-faulted = 已记入 { $book }：已提交的正文有不过关之处（{ $dimensions }），正文未作改动。
    .hint = 作者若要修改：webnovel_next action=redo step=revise chapter={ $argument }
verdict-needed = 这本书要求先审后交，{ $chapter }的这一稿还没有审过。
    .hint = 请用 webnovel_review chapter={ $argument } useDraft=true 附上 verdict，再原样提交。详情见 webnovel_next。
verdict-lapsed = 这一稿审过之后，章纲、设定或前文又改了。
    .hint = 请重审：webnovel_review chapter={ $argument } useDraft=true 附上 verdict。
verdict-against = 这一稿没有通过审稿（{ $dimensions }）。
    .hint = 请修改后存为草稿再审：webnovel_outline action=write_text chapter={ $argument }
rounds-used-up = { $chapter }审了 { $rounds } 轮都没有通过，要请作者定夺。
    .hint = 用所有者令牌：webnovel_next action=advance chapter={ $argument } 放行，或 webnovel_next action=redo step=revise chapter={ $argument } 再给几轮。
rounds-left = { $chapter }还没到连续 { $rounds } 轮不通过，用不着作者放行。
    .hint = 请接着调用 webnovel_next。所有者也可以用 force 提交。
overruled = 已记入 { $book }：作者决定放行{ $chapter }。
receipt-needed = 这本书走严格流程（strict），提交时必须带上最新简报的 receipt。
    .hint = 请读 webnovel_context chapter={ $argument }，并传入它的 receipt。
workflow-forced = 已强制提交，修改历史里会注明。本来不能提交的原因：{ $why }
paper-rules = 创作准则
paper-spec = 故事规格
paper-canon = 设定（设定集与第0章）
paper-outline = 大纲（总纲、部纲与卷纲）
approved = 已在 { $book } 批准：{ $stage }。
approval-needed = 作者还没有批准现在这一版{ $stage }。
    .hint = 先用 webnovel_next 过目，再用所有者令牌调用 webnovel_next action=approve document={ $argument }
approval-stale = 给作者过目之后，{ $stage }又改了。
    .hint = 请用 webnovel_next 重新过目，它会给出新的 hash。
approval-void = 此前批准过，但它本身或它所依据的内容后来改了。
no-approvals = 只有走严格流程（strict）的书才需要批准。
    .hint = 请接着调用 webnovel_next。所有者可以用 webnovel_init workflow=strict 切换。
nothing-to-approve = 没有待批准的内容。
    .hint = 请接着调用 webnovel_next。
template-unfilled = “{ $name }”还没写，或仍是模板，不能批准。
    .hint = 请先填写：webnovel_outline action=write_setting name={ $name }
spec-unfinished = 故事规格还不能批准。
    .hint = 请和作者把这些定下来，再保存：webnovel_outline action=write_setting name={ $name }
spec-question = 还没有定，请在后面写上“答：”和结论：{ $line }
spec-unticked = 还没有打勾，做到之后请标成 [x]：{ $line }
spec-blank = “{ $heading }”下面还没有内容。
spec-no-checklist = 需要一节“自查清单”，每一条都标成 [x]。
outline-needed = 这本书走严格流程（strict），{ $chapter }要先有章纲，并经作者批准。
    .hint = 请先写：webnovel_outline action=write_chapter chapter={ $argument }
step-needed = 这本书走严格流程（strict），要先完成这一步：{ $step }。
    .hint = 做法见 webnovel_next。
outline-contradicts = 章纲与前文已登记的事实矛盾。
    .hint = 请用 webnovel_outline action=write_chapter 修改，或在 text 里写明理由后再批准。
analysis-clear = 对照已有的事实，没有查出问题。
outline-absent = 出场人物里有{ $name }，但此人已{ $status }。
    .hint = 请去掉，或在括号里注明如何出场，比如回忆、归来。
outline-near-name = 出场人物“{ $name }”还没登记，是不是{ $near }？
    .hint = 若是新人物，不必理会。
outline-conflicts = 照章纲写会出问题：{ $conflict }
    .hint = 请修改章纲，或安排一场戏让它说得通。
outline-reveals = 章纲写到了“{ $fact }”，它要到第{ $number }章才揭晓。
    .hint = 请挪到“禁止透露”，或重新登记这个秘密，把 revealAt 提前。
outline-omits-debt = 伏笔“{ $name }”本章到期，章纲里没有提到。
    .hint = 请安排回收，或把 plannedPayoff 往后挪。
outline-lacks = 章纲缺少这几行：{ $clauses }。
    .hint = 写法见 [[outline.contract]]。
clause-cast = 出场人物
clause-event = 核心事件

## Steps

step-setting = 和作者一起定下“{ $name }”
step-scale = 定下类型和篇幅
step-cast = 设计人物
step-roadmap = 写总纲
step-plan = 规划{ $division }
step-outline = 写{ $chapter }章纲
step-outlines = 写章纲：{ $chapter }到第{ $last }章
step-approve = 请作者批准{ $stage }
step-write = 写{ $chapter }
step-review = 审{ $chapter }
step-revise = 改{ $chapter }
step-decide = 请作者定夺{ $chapter }
step-commit = 登记并提交{ $chapter }
step-report = 第{ $range }章的进度报告
step-close = 收束{ $division }
step-audit = 通查第{ $range }章
step-final = 完本通查：第{ $range }章
step-done = 全书完成
step-note = 作者的要求：{ $note }
step-call = 用这个调用完成：
step-call-with = 用这个调用完成，再加上你写的 { $fill }：
step-for-author = 这一步只能由作者本人来做。请把这条命令和下面的内容交给作者，然后停下。作者可以在服务器上运行它，或用所有者令牌发出同样的调用：
step-labels = 步骤 { $step }，模型档次 { $hint }
step-was-refused = 上次提交被退回了。正文本身查不出错误，请留意 deltas：{ $why }
init-needs-title = 新建一本书需要 title 或 bookId。
    .hint = 先起个暂定的书名即可，以后能改。
force-needs-owner = 不用 force 也行，可以用 waive 逐条豁免。
brief-story-day = 故事写到第 { $day } 天
brief-unsettled = 这些章节与别处的改动有矛盾，或手动改过还没检查：{ $chapters }。请先问作者要不要改，要改就用 webnovel_next action=redo step=revise 并传入 chapter。
brief-next-turn = 再过 { $count } 章到{ $kind }
review-faulted = 审稿未通过：{ $subject }，{ $length }。程序没有查出错误，另有 { $others } 条警告或提醒。
step-for-another = 这一步要等别人来做（至少要有{ $role ->
        [owner] 所有者
        [writer] 写手
        [reviewer] 审稿人
       *[reader] 读者
    }权限）。在那之前你无事可做，请停下。
step-skip = 作者要跳过这一步：`{ $call }`
step-leave = 这是临时插入的一步，做完会回到原来的进度。不做了：`{ $call }`
step-guide = 写作指南
step-subject = 要处理的稿子：{ $label }
step-template = 待填的模板
step-settled = 已经定下的内容
step-titles = 其他设定和人物（可用 webnovel_outline action=list 和 webnovel_query kind=character 查看）
step-remarks = 留意
step-rulings = 上一次审稿没过的地方
step-findings = 检查发现的问题
step-story = 各章摘要
step-reveal = 第{ $number }章要揭晓：“{ $fact }”
step-filed = 已写入 { $book } 的手记：{ $step }。
step-skipped = 已在 { $book } 跳过：{ $step }。
step-not-current = 现在不在 { $step } 这一步，没有任何改动。
step-not-skipped = 这一步不能跳过：{ $step }。
    .hint = webnovel_next 会给出完成它的调用。
step-not-redone = { $step } 这一步到时候自会出现，不能指定。
    .hint = 要重新处理某一章，请用 webnovel_next action=redo step=revise 并给出 chapter。
step-needs-redo = step 要与 action=redo（转到那一步）或 action=advance 同用。
one-range = chapters 是“{ $given }”，但只能是一个范围，如 1-14。
nothing-to-close = 没有可以收束的部或卷。
    .hint = 用 webnovel_status structure=full 查看。
detour-begun = 已在 { $book } 插入一步。
too-many-detours = 已经有 { $limit } 个插入的步骤没做完。
    .hint = 请用 webnovel_next 做完，或用 webnovel_next action=advance 放弃。

## The guide, prompts and resources

slice-not-found = 写作指南里没有“{ $id }”。
    .hint = 用 webnovel_craft action=sections 查看目录。
craft-related = 相关的规则
craft-checked = 检查了 { $checked } 处引用和调用。被覆盖的条目：{ $overridden }。问题：{ $problems }。
reference-broken = { $place } 引用了 [[{ $id }]]，但没有这一条。
override-unknown = { $file } 对不上写作指南里的任何条目，没有使用。
    .hint = 请用条目的 id 命名，如 prose.dialogue.md。
override-unreadable = { $file } 无法作为文本读取，没有使用。
    .hint = 请存为不超过 { $limit } 字的 UTF-8 纯文本。
mention-unknown = 没有 { $tool } 这个工具。
mention-broken = { $tool } 的参数不是有效的 JSON。
prompt-not-found = 没有提示词 { $name }，只有 { $names }。
prompt-request = 作者说：
resource-not-found = 没有资源 { $uri }。
    .hint = 格式见 resources/templates/list。
bad-cursor = 这个 cursor 不是本服务器给出的。
    .hint = 请不带 cursor 重新列出。

## Revising

impact = 对其他章节的影响（{ $count } 条，不妨碍这次改动）：
impact-own = 本章自身：
impact-more = 另外{ $chapters }也受影响，可用 webnovel_review 逐章查看。
debt-reopened = 伏笔“{ $name }”又悬着了：原先回收或放弃它的那一处已经没有了。
    .hint = 请在别的章节回收或放弃。若就让它悬着，请在埋下它的那一章用 waive 豁免。
revise-previewed = 这只是预览，{ $book } 还没有改动。确认无误，请带上确认码 ticket={ $ticket } 再调用一次
revise-applied = { $book } 已改好。
revise-nothing = { $book } 没有需要改动的地方。
ticket-stale = 确认码（ticket）对不上这次改动，或预览之后书又改过了。
    .hint = 请不带 ticket 再调用一次，核对新的预览。
chapters-locked = 这些章节已发表并锁定，正文和章号都不能动：{ $chapters }。
    .hint = 所有者可以用 webnovel_revise action=unlock 加上 range 解锁。
canon-is-fixed = 第 0 章不能删除或移动。
    .hint = 要改它的事实，请再次提交。
number-out-of-range = { $path } 必须是 { $min } 到 { $max } 之间的章号。
    .hint = webnovel_status 会给出下一章。不编号的章节直接提交即可。
nothing-called = 没有登记过叫“{ $name }”的人或物。
    .hint = 替换其他字词请用 action=replace_all。
name-taken = “{ $name }”已经是别的人或物的名字。
    .hint = 若两者是同一个，请用 action=merge。
merge-same = “{ $name }”和“{ $to }”本来就是同一个。
    .hint = 要更换正式名字，请用 action=rename。
merge-unknown = “{ $name }”没有登记，或与另一个不是同一类。
    .hint = webnovel_query kind=character 可以列出已有的人物。
replacement-empties = 替换之后，{ $document }将没有任何内容。
    .hint = 要删除章节，请用 action=delete。
revision-not-found = 没有第 { $revision } 版，只有：{ $known }。
    .hint = 查修改历史时用 action=revisions，不填 revision，可以列出各版。
record-not-found = 修改历史里没有 #{ $record } 这次改动。
    .hint = 用 webnovel_history 可以列出每次改动。
nothing-to-undo = 没有可以撤销的改动。
    .hint = 用 webnovel_history 可以查看做过什么。书籍设置和锁定不能撤销。
undo-is-for-the-book = undo 撤销的是全书最近的改动，不接受 chapter。只想恢复一章，请用 action=rollback。
undo-needs-owner = 这会撤销别人的改动或作者的手动修改：{ $entry }。
    .hint = 请交给作者，用所有者令牌来办。只想恢复一章，请用 action=rollback。
renamed = { $old } → { $new }
effect-insert = 空出{ $chapter }。
effect-delete = 删除{ $chapter }。
effect-remove = 一并去掉{ $documents }和 { $facts } 条事实。旧稿仍可查阅：webnovel_history action=revisions chapter={ $argument }
effect-secrets-kept = 本章登记的 { $count } 条隐藏秘密移到第0章，继续隐藏。
effect-move = 现在的{ $chapter }改为第 { $to } 章。
effect-move-extra = { $chapter }移到第 { $to } 章之后。
effect-shift = 章号连同文件和章纲一起调整：{ $old } → { $new }。
effect-dates = { $count } 处伏笔或秘密的预定章号随之调整。
effect-outlines = 以下大纲里各章的条目随章号一起调整：{ $documents }。
effect-orphaned-plans = 大纲里为被删那一章写的条目仍然保留，标为已删，不再进入简报。
effect-range = { $division }改为第 { $range } 章。
effect-no-range = { $division }不再有章节。
effect-rename = 登记的名字改为：{ $names }。
effect-reworded = 另有 { $count } 条伏笔或秘密含有这个名字，一并更改。
effect-tells = 会泄露这个秘密的字眼（tells）保持不变；若已不合适，请重新登记。
effect-namesake = “{ $name }”也是{ $other }的简称，读者可能分不清。
effect-old-dates = 恢复的伏笔或秘密，预定在哪一章还是按旧章号记的，请核对。
effect-name-in-use = 正文里本来就有“{ $name }”，今后都会当作这个名字。
replacement-too-large = 这次替换会给全书增加超过 { $limit } MiB 的内容。
    .hint = 请核对 replace，或按范围分批替换。
effect-old-names = 那一版写在改名之前，旧名字会跟着回来。
effect-part-left = 单独出现的“{ $part }”保持原样；要改请用 action=replace_all。
effect-forms-left = 正文里还留着下面这些由旧名而来的称呼。其中有的可能指别人；要改的请用 action=replace_all。
effect-form-left = 未改：“{ $form }” ×{ $count }，见第 { $chapters } 章。
effect-rare-forms-left = 另有未改的：{ $forms }。
effect-places = 共替换 { $count } 处，涉及{ $documents }。
effect-no-places = 稿子里没有要替换的地方。
effect-sample = { $document }：“{ $old }” → “{ $new }”
effect-merge = { $old }并入{ $new }，涉及 { $facts } 条事实。正文不变。
effect-rollback = { $chapter }的正文、标题、摘要和事实回到第 { $revision } 版。
effect-unrestored = 有 { $count } 条事实无法恢复，因为其中的人或事已被合并。
effect-undo = 全书退回到 #{ $record } 之后的样子。撤销：{ $entries }。
effect-lock = 锁定：{ $chapters }。
effect-unlock = 解锁：{ $chapters }。

## History

entry = #{ $record } { $operation }（{ $about }）
entry-bare = #{ $record } { $operation }
back-to-record = 回到 #{ $record }
log-heading = 修改历史如下，最新的在前。章号以现在的为准。
log-earlier = 要看更早的，请传 record={ $record }。
revisions-heading = 共 { $count } 版，最新的在前。要读哪一版，就把它的 # 编号传给 record。
diff-heading = { $document }，第 { $from } 版 → 第 { $to } 版：删去 { $removed } 句，新增 { $added } 句。
calls-heading = 对本书的调用，最新的在前。
file-digest = { $file } · 第 { $revision } 版 · { $length } · { $bytes } 字节 · SHA-256 { $sha256 }

## Facts

fact-with-id = #{ $id } { $fact }
fact-appears = { $name }登场
fact-protagonist = { $name }是主角
fact-status = { $name }：{ $status }
fact-field = { $name }的{ $field }：{ $value }
fact-cleared = { $name }的{ $field }：已解除
fact-gains = { $name }得到{ $entry }
fact-loses = { $name }失去{ $entry }
fact-relationship = { $name }对{ $other }：{ $value }
fact-power-system = 力量体系：{ $tiers }
fact-event = 事件：{ $event }
fact-planted = 埋下“{ $name }”
fact-hinted = 提及“{ $name }”
fact-paid = 回收“{ $name }”
fact-dropped = 放弃“{ $name }”
fact-term = 名词：{ $name }
fact-secret = 秘密：“{ $fact }”
fact-knows = { $name }知道“{ $fact }”
fact-unaware = { $name }不知道“{ $fact }”
fact-learns = { $name }得知“{ $fact }”
fact-uses = { $name }用到“{ $fact }”
fact-reveals = { $name }说出“{ $fact }”
fact-quantity = 数量：{ $quantity }

## Ledgers

name-not-found = 没有叫“{ $name }”的{ $kind }。
    .hint = 用 webnovel_query 查这一类，不填 name，可以列出登记过的全部；正文里的人物用 kind=cast 查。传了 asOf 的，之后才出现的查不到。
nothing-known-yet = 截至第{ $number }章，还没有登记过{ $name }的任何事。
    .hint = 请改查更后面的章节，或在 deltas.characters 里登记。
status-since = { $chapter }{ $status }
debt-planted-in = { $chapter }埋下
debt-hinted-in = 最近在{ $chapter }提及
debt-due-in = 第{ $due }章到期
debt-overdue-since = { "*" }*已逾期**，原定第{ $due }章
debt-unnoticed = 读者尚未察觉
told-by = 由{ $name }告知
reveal-at = 计划第{ $number }章揭晓
story-day = 第 { $day } 天
label-absent = 不在场
label-archived = 已归档
label-by-rule = 各类问题
label-chosen = 当前选定
label-ending = 结尾的时间地点
label-extras = 不编号章节
label-false-assumption = 误导方向
label-flashback = 闪回
label-forced = 强制放行
label-hook = 钩子
label-importance = 重要度
label-known-by = 知情者
label-knows = 知道
label-layer = 层级
label-locked = 已锁定
label-not-knows = 不知道
label-pov = 视角
label-power-system = 力量体系
label-protagonist = 主角
label-quantities = 数量
label-quote = 原文
label-real-explanation = 真相
label-relationships = 关系
label-strands = 线索
label-unknown-to = 不知情
label-waived = 已豁免

## The brief

brief-book = 本书
brief-style = 文风
brief-lessons = 作者的要求
brief-chapter = 本章：{ $chapter }
brief-task = 目标约 { $length }。写完先存草稿，再调用 webnovel_next 复读。不复读就直接调用 webnovel_commit，带上正文、summary、deltas 和 receipt={ $receipt }。
brief-task-gated = 目标约 { $length }。写完先存草稿：通过审稿之后才能提交，提交时带上 receipt={ $receipt }。
brief-marks = { $mark } 是作者暂不透露的内容，不要照抄，也不要猜。
brief-locked = 本章已发表并锁定，须先由所有者解锁：webnovel_revise action=unlock chapter={ $argument }
brief-gap = 目前只提交到第{ $last }章，这份简报不包含中间各章的内容。
brief-rewrite = 本章已经提交过（第 { $revision } 版），简报给出的是本章之前的状态。
brief-no-outline = 本章还没有章纲：webnovel_outline action=write_chapter chapter={ $argument }
brief-cast-absent = { $name }（{ $since }）只能被回忆或提起；要出场，须在 deltas 里登记此人归来，并写明原因。
brief-outline = 章纲（照此写；这是计划，尚未发生）
brief-reveals = 对读者揭晓什么、瞒住什么
brief-withheld = 第{ $number }章之前不得揭晓：“{ $fact }”
brief-to-reveal = 计划在本章揭晓：“{ $fact }”
brief-previous = 上一章
brief-no-summary = 没有摘要，请以它的结尾原文为准。
brief-ending = 上一章的结尾（从这里接着写，不要复述）
brief-cast = 人物现状
brief-viewpoint = { $name }知道什么（只列最近的和与本章有关的）
brief-known-to = { $fact }（{ $names }知道）
brief-debts = 伏笔
brief-other-debts = 另有 { $count } 条未收：{ $call }
brief-plan = 本章在全书的位置
brief-place = { $division }共 { $count } 章，本章是其中第 { $place } 章
brief-board = 卷纲的计划：{ $line }
brief-closing-hook = 收尾的钩子：{ $hook }
brief-payoff-due = 已经 { $count } 章没有兑现什么了，给读者一个小胜利或一个答案。
brief-hooks-weak = 最近 { $count } 章的钩子都偏弱，本章要收得有力。
brief-hooks-alike = 最近 { $count } 章都用{ $kind }作钩子，本章换一种。
phase-start = 本卷刚开头：交代局面，亮出本卷的许诺。
phase-build = 正向本卷中点推进：加重阻力。
phase-midpoint = 本章是本卷中点：让局面翻转。
phase-tighten = 已过本卷中点：抬高代价，不再开长线。
phase-climax = 正值本卷高潮：兑现本卷的许诺。
phase-aftermath = 本卷高潮已过：写清代价，和从此不同的地方。
brief-turn = 本章是本卷的{ $kind }：{ $event }
brief-rules = 每章都要守的规则
brief-craft = 本章用得上的规则
phase-close = 本章收卷：了结本卷，留一个悬念。
brief-settings = 本章涉及的设定
brief-world = 世界的规矩
brief-holder = { $item }自{ $chapter }起在{ $name }手里
brief-cards = 人物细节
brief-summaries = 前情（由近及远）
brief-recalled = 按章纲用词找到的前文（未必都相关，不要照抄）
brief-overused = 近来用滥的说法（本章避开）
brief-omitted = 篇幅所限，没有列全的
label-not-yet-due = 未收，尚未到期
label-also-due = 同样到期
label-also-on-stage = 章纲还提到（人物卡未列出）
label-strangers = 尚未登记（请写进 deltas）
label-banned = 禁用词
label-forbidden = 禁止透露
label-must-not-know = 不知道（不能说出口，也不能据此行动）

## Search

source-summary = { $chapter }摘要
source-record = { $chapter }登记的事件与设定
source-card = { $name }的资料卡
source-debt = 伏笔
source-secret = 秘密
source-memory = 作者的要求 #{ $id }
best-hits = 最相关的 { $count } 项。还有更多：可调大 limit，或用 source、range、pov 缩小范围。
no-hits = 没有找到。请换几个词；字与字之间加上空格，则逐字查找。
hits-limited = 一次最多返回 { $limit } 项，其余请用 range 分段查看。
query-has-no-words = query 里没有文字或数字，标点是搜不到的。
embedding-failed = 按意思搜索暂时用不了（{ $cause }），结果可能只有字面相同的。
    .hint = 请检查 WEBNOVEL_EMBED_URL、_MODEL 和 _TOKEN。
embedding-behind = 还有 { $count } 篇稿子暂时不能按意思搜索，只能按字面找到。

## Pacing and memory

pacing-heading = 最近 { $count } 章的节奏：
strand-share = { $strand }：{ $count } 章，占 { $share }%（目标 { $target }%）
strand-gap = 已有 { $count } 章未出现
strand-set = 已更新 { $book }：{ $chapter }的线索为{ $strands }。
quest-run = 已连续 { $count } 章只有主线
strand-absent = { $strand }已有 { $count } 章没有出现
memory-learned = 已记入 { $book }：#{ $id } { $title }
memory-forgotten = 已从 { $book } 删除：#{ $id } { $title }
memory-replaced = 它取代了原有的“{ $title }”：{ $content }
memory-not-found = 没有记过这条要求。
    .hint = 用 webnovel_memory action=recall 查看全部。
memory-count = 共 { $count } 条作者的要求
too-many-words = { $path } 超过了 { $limit } 个词。
too-many-samples = 文风基准最多取 { $limit } 章。
    .hint = 请缩小范围。
baseline-set = 已定下 { $book } 的文风基准。
baseline-none = 还没有定文风基准。
baseline-figures = 文风基准：句长 { $sentence } ± { $spread }，段长 { $paragraph }，标点 { $punctuation }%，对话 { $dialogue }%

## The interface's own words

word-error = 错误
word-warning = 警告
word-info = 提醒
word-active = 在场
word-departed = 离场
word-missing = 失踪
word-dead = 死亡
word-male = 男
word-female = 女
word-other = 其他
word-gender = 性别
word-role = 身份
word-realm = 境界
word-location = 位置
word-condition = 伤势
word-return_condition = 归来条件
word-aliases = 别名
word-excludes = 不指此人的词
word-items = 持有
word-abilities = 能力
word-mistaken = 误以为
word-factions = 势力
word-locations = 地点
word-rules = 规则
word-traits = 外貌
word-eyes = 眼睛
word-hair = 头发
word-age = 年龄
word-goal = 目标
word-belief = 信念
word-desire = 欲望
word-fear = 恐惧
word-secret = 秘密
word-contradiction = 矛盾
word-catchphrase = 口头禅
word-style = 风格
word-habit = 习惯
word-name = 名称
word-limit = 限制
word-flaw = 缺点
word-voice = 口吻
word-power = 力量
word-bottleneck = 瓶颈
word-goldenFinger = 金手指
word-humanFlaws = 缺点
word-foreshadow = 伏笔
word-suspense = 悬念
word-cheque = 承诺
word-red_herring = 误导
word-short = 短
word-volume = 卷
word-part = 部
word-cross_part = 跨部
word-book = 全书
word-low = 低
word-normal = 一般
word-high = 高
word-paid = 已回收
word-dropped = 已放弃
word-person = 人物
word-place = 地点
word-org = 组织
word-item = 物品
word-skill = 功法
word-term = 名词
word-character = 人物
word-debt = 伏笔
word-quest = 主线
word-fire = 感情线
word-constellation = 世界观线
word-question = 悬念
word-conflict = 冲突
word-emotion = 情绪
word-information = 信息
word-anticipation = 期待
word-weak = 弱
word-medium = 中
word-strong = 强
word-init = 书籍设置
word-fork = 分支
word-write = 保存
word-draft = 草稿
word-refused_commit = 退稿
word-commit = 提交
word-forced_commit = 强制提交
word-pacing = 线索
word-memory = 作者的要求
word-insert = 插入
word-delete = 删除
word-move = 移动
word-rename = 改名
word-merge = 合并
word-replace_all = 替换
word-rollback = 退回旧版
word-undo = 撤销
word-lock = 锁定
word-unlock = 解锁
word-template = 模板未填
word-refused = 被退回
word-hand_edit = 手动改过
word-turn = 转折
word-midpoint = 中点
word-climax = 高潮
word-design = 人物设计
word-verdict = 审稿
word-approve = 批准
word-advance = 跳过或放行
word-redo = 插入步骤
word-beats = 必写情节
word-plot = 剧情推进
word-foreshadowing = 伏笔
word-settings = 设定
word-continuity = 场景衔接
word-rhythm = 行文节奏
word-high_points = 爽点
word-hook = 章末钩子
word-repetition = 重复
