### How the dashboard words the messages that tell a model which tool to call.
### An entry replaces the message, its hint, or both.

## Forms

bad-arguments = 填写的内容有误。
    .hint = 没有任何改动。请改正后再试。
arg-missing = { $path ->
        [file] 请先选择文件。
        [name] 请填写名称。
        [to] 请填写名称。
        [title] 请填写书名。
        [chapter] 请填写章号。
        [range] 请填写章节范围，如 1-14。
       *[other] 有一项没有填。请重新打开页面再填。
    }
arg-too-long = { $path ->
        [headings] 章节标题的样子
       *[other] 名称
    }不能超过 { $limit } 个字。
arg-not-a-choice = 不能用“{ $given }”，可选：{ $choices }。
arg-read-as = “{ $given }”已按“{ $value }”处理。
arg-ignored = { $path ->
        [title] 书名保持不变，没有用你填的那个。
        [first] 这份稿件沿用自带的章号，没有用你填的那个。
       *[other] 有一项在这里用不上，已忽略。
    }
bad-ranges = “{ $given }”不是章节范围。请写成 7、1-14 或 1-14,247 这样。
query-has-no-words = 请输入文字或数字，标点搜不到。

## Books, access and limits

bad-book-id = “{ $book }”不能用作书的简称。
book-not-found =
    .hint = 你的书都在“书架”上。
role-too-low =
    .hint = 请换有这个权限的令牌登录，或请书的所有者来办。
token-ended = 你的令牌已过期或已被撤销。
    .hint = 请用新的令牌登录。
too-many-books = 书架最多放 { $limit } 本书，已经满了。
    .hint = 请让服务器管理员移除一本，或调高上限。
too-many-calls = 操作太频繁了，每分钟最多 { $limit } 次。
    .hint = 这次没有执行，请等 { $seconds } 秒再试。
disk-limit = 存储空间不够了：上限 { $limit } KiB，已用 { $used } KiB。
    .hint = 这次没有保存。请让服务器管理员移除一本书，或调高上限。
internal-error =
    .hint = 可以放心再试一次。还是不行，请告诉服务器管理员。
storage-failed =
    .hint = 请让服务器管理员检查磁盘空间和权限。
embedding-failed =
    .hint = 请告诉服务器管理员。
embedding-refused = 有 { $count } 段文字不能按意思搜索（{ $cause }），只能按字面找到。
    .hint = 如果数量很多，请告诉服务器管理员。

## What is not there

document-not-found =
    .hint = 可以到“章节”或“大纲与设定”里去写。
chapter-after =
    .hint = 点“回到最新”就能看到。
canon-has-no-text = 第0章只存开篇之前的事实，没有正文和章纲。
name-not-found =
    .hint = 请核对写法。如果设了“截至第几章”，请往后调。
nothing-known-yet =
    .hint = 请把“截至第几章”往后调。
nothing-stated =
    .hint = 可以到“搜索”里按字面找。
reading-not-found = 正文里已经没有这一处或这个名字了。
    .hint = 请重新打开页面。
revision-not-found =
    .hint = 请在“历次版本”里选一个。
record-not-found =
    .hint = 请重新打开“历史”。

## The editor and commits

text-needed =
    .hint = 请先写点内容。
text-covered = 会泄露隐藏秘密的句子已遮住。要看全文，请点“显示隐藏的秘密”。
text-is-veiled = { $mark } 处遮着隐藏的秘密，这样保存会把它抹掉。
    .hint = 请先点“显示隐藏的秘密”，再修改。
stale-revision = 这份文字在别处改过了。
    .hint = 请重新打开，看过再提交。
edited-by-hand = 这份文字的文件被手动改过。
    .hint = 请重新打开，看过再提交。
gate-refused =
    .hint = 文字都还在。请逐条修改，或点“有意为之”，再提交。
chapter-gap =
    .hint = 这一章已存为草稿，请先提交前面的章节。
chapters-locked = 这些章节已标为已发布，不能改动：{ $chapters }。
    .hint = 所有者可以到“发布”页点“取消标记”。
no-facts = 这一章还没有登记事实。让模型“补登记”，之后的检查才知道本章有哪些变化。
later-unchecked = 第{ $first }章到第{ $last }章还没有对照这次改动检查，打开“矛盾”页即可检查。
fact-with-id = { $fact }
facts-retracted = 这些事实的原文已经不在了，所以一并删去：{ $facts }
facts-replaced = 这些事实已删去或替换：{ $facts }
facts-without-evidence = 这些事实仍然保留。不再成立的，请在本章页面点它旁边的“删除”：{ $facts }
evidence-reworded = 这些事实的原文改写过，请核对是否还成立：{ $facts }
facts-lost-evidence = 这些事实的原文已经不在了，暂时仍然保留：{ $facts }
facts-outlast-evidence = 这些人设或世界观的原文已经不在了，但仍然保留。不再成立的，请在本章页面点它旁边的“删除”：{ $facts }
secret-unhidden = 有一条隐藏的秘密被删去了，此后模型能看到大纲和设定里提到它的句子。
    .hint = 若非本意，请到“历史”里撤销。
text-shrank =
    .hint = 若非本意，可以在“历次版本”里恢复。

## Reviews and approvals

verdict-needed = 这本书要求先审后交，{ $chapter }的这一稿还没有审过。
    .hint = 请让模型审稿并提交。所有者也可以不经审稿，直接提交。
verdict-lapsed = 这一稿审过之后，章纲、设定或前文又改了。
    .hint = 请让模型重审。
verdict-against = 这一稿没有通过审稿（{ $dimensions }）。
    .hint = 请修改后让模型再审。
rounds-used-up = { $chapter }审了 { $rounds } 轮都没有通过。
    .hint = 所有者可以到“待定夺”里放行，或再改几轮。
receipt-needed = 这本书走严格流程，章节由模型提交。
    .hint = 请让模型审稿并提交。所有者也可以不经审稿，直接提交。
workflow-forced = 这一章未经审稿就提交了，“历史”里有记录。
approval-needed = { $stage }的当前版本还没有批准。
    .hint = 所有者可以到“待定夺”里批准。
approval-stale =
    .hint = 请重新打开“待定夺”，看过新的再批准。
template-unfilled =
    .hint = 请到“大纲与设定”里填写，或和模型一起填。
spec-unfinished =
    .hint = 请到“大纲与设定”里打开“{ $name }”，把这些定下来。
outline-needed = 这本书走严格流程，{ $chapter }要先有章纲，并经批准。
    .hint = 请在编辑器里点“章纲”写好，再到“待定夺”里批准。
step-needed = 这本书走严格流程，要先完成这一步：{ $step }。
    .hint = 对模型说“继续”，它会带你做。
outline-contradicts =
    .hint = 请修改章纲，或在“待定夺”里填上理由再批准。
outline-reveals =
    .hint = 请挪到“禁止透露”，或到“秘密”页把揭晓的章号提前。
outline-omits-debt =
    .hint = 请安排回收，或到“伏笔”页把预定回收的章号往后挪。
outline-lacks =
    .hint = 请补上，或让模型把章纲补全。

## The next step

step-setting = 和模型一起定下“{ $name }”
step-approve = 到“待定夺”里批准{ $stage }
step-review = 让模型审{ $chapter }
step-decide = 到“待定夺”里定夺{ $chapter }
step-commit = 让模型登记并提交{ $chapter }
step-report = 让模型汇报第{ $range }章的进度
step-close = 让模型给{ $division }做总结
step-audit = 让模型通查第{ $range }章
step-audit-one = 让模型通查{ $chapter }
step-final = 让模型做完本通查：第{ $range }章
step-align = 让模型按正文改大纲、设定和人物卡
step-confirm-cast = 和模型核对人物（共三步，第一步）
step-present = 让模型理清各人在第{ $last }章之后的状况（第二步）
step-threads = 让模型列出未了的线索（第三步）
step-catch-up = 让模型补登记{ $chapters }
todo-outdated = 大纲、摘要、设定或人物卡里有 { $count } 处可能和正文对不上了，可以让模型按正文改过来。

## Names, renaming and undoing

name-is-pronoun = “{ $name }”是代词，请填人物的名字。
name-is-shared = “{ $name }”可能指{ $names }，请填全名。
name-has-no-letters = “{ $name }”不能用作名字，至少要有一个文字或数字。
name-read-in-full = “{ $given }”已当作{ $name }。若是另一个人，请到“历史”里撤销，再填全名。
new-person = “{ $name }”原先没有登记，已记为新人物。
new-person-near = “{ $name }”原先没有登记，已记为新人物。是不是指：{ $near }？
new-name-near = “{ $name }”是新加的，但很像{ $near }。若是同一个，请到“历史”里撤销。
nothing-called =
    .hint = 要改别的字词，请用编辑器里的“查找”，或让模型全书替换。
name-taken =
    .hint = 若两者其实是同一个，请改用“合并到”。
merge-same =
    .hint = 要换正式的名字，请用“全书改名为”。
merge-unknown =
    .hint = 请照“人物”或“伏笔”页上的名字填写。
replacement-too-large =
    .hint = 请换一个短些的名字。
effect-reworded = 另有 { $count } 条伏笔或秘密含有这个名字，一并更改。
effect-tells = 会泄密的那几个词保持不变。若已不合适，请到“秘密”页修改。
effect-part-left = 单独出现的“{ $part }”不会改。要改的话，可以让模型全书替换。
effect-forms-left = 正文里还留着下面这些由旧名而来的称呼。有的可能指别人；要改哪些，告诉模型即可。
effect-old-dates = 有伏笔或秘密恢复成了调整章号之前的预定章号，请核对。
nothing-to-undo =
    .hint = 书的选项和已发布标记不能撤销。
undo-needs-owner =
    .hint = 请用所有者令牌登录。只想退回某一章，可以在“历次版本”里恢复。

## Importing and exporting

too-many-chapters =
    .hint = 多半是分章不对。请在“预览不对时”里填写章节标题的样子，或第一章的章号。
piece-too-long =
    .hint = 请在稿件里补上标题，或在“预览不对时”里填写章节标题的样子。
no-headings =
    .hint = 请在“预览不对时”里填写章节标题的样子；填 none 则全文作一章。
file-binary =
    .hint = 请另存为 TXT、Markdown、DOCX 或 EPUB。如果它本来就是文本，可在“预览不对时”里把编码选为 UTF-16LE。
file-garbled =
    .hint = 请在“预览不对时”里选择编码，或把文件另存为 UTF-8。
encoding-wrong =
    .hint = 请在“预览不对时”里选对编码，或把各部分分开导入。
too-many-facts = 有一章的事实超过了 { $limit } 条的上限。
    .hint = 请只导入正文，再让模型“补登记”。
lines-joined = 稿件是按固定宽度折行的，已把 { $count } 行接回段落。不想接，请在“预览不对时”里勾选“保留折行和缩进”。
aozora-stripped = 已去掉青空文库的注音和注记。想保留，请在“预览不对时”里勾选“保留折行和缩进”。
import-renumbered = 有 { $count } 章按全书顺序重新编号，原来的章号已保留。第一处是{ $printed }，现为{ $chapter }。想换一种编法，请在“预览不对时”里填第一章的章号；已经导入的，先到“历史”里撤销。
import-held = 这本书的新章节都要过审，所以这 { $count } 篇只存为草稿：{ $chapters }。请让模型审稿并提交；原本就有草稿的，导入的正文存在手记里。想免审入库，请用所有者令牌登录后导入。
import-held-facts = 这些草稿附带的摘要和事实存在手记里，请让模型在提交各章时照着登记。
import-language = 稿件的语言似乎和这本书的不一样，字数和检查可能不准。可以让模型更改这本书的写作语言。
import-differs = 这些章节书里已有不同的正文，保持不变：{ $chapters }。导入的版本存为各章的草稿，在编辑器里点“提交”即可采用；原本就有草稿的，存在手记里。
project-commits-unknown = 有 { $count } 个记录文件的格式无法识别（{ $files }），其中的事实没有导入，原文已存入手记。这些章节可以让模型“补登记”。
export-title-withheld = { $division }的标题会泄露隐藏的秘密，导出时只保留了序号。要保留标题，请点“显示隐藏的秘密”后再导出。

## Files and damage

chain-missing = 本书的修改历史丢失或为空。
    .hint = 请让模型修复这本书，或请服务器管理员从备份恢复。正文、大纲和设定的文件都没有动。
chain-damaged = 本书的修改历史已损坏（{ $segment } 第 { $line } 行），暂时只能看，不能改。
    .hint = 请让模型修复这本书（不会删除任何东西），或请服务器管理员从备份恢复。正文、大纲和设定的文件都没有动。
cache-and-chain-damaged =
    .hint = 请让服务器管理员从备份恢复，或让模型修复这本书。
cache-differs = 缓存与本书的修改历史对不上，页面上的内容可能有误。
    .hint = 请让模型重建这本书的缓存。
cache-not-written =
    .hint = 书仍然能看，只是慢一些。请让服务器管理员检查磁盘空间和权限。
newer-format =
    .hint = 书没有被改动。请让服务器管理员升级 webnoveld。
other-copy-drafts =
    .hint = 请逐章打开，点“对比两稿”，再到编辑器里提交或丢弃草稿。
renumbering-stuck =
    .hint = 内容没有丢。请关闭这个文件或改好它的权限，再重新打开本页。
file-renamed-back =
    .hint = 改文件名只能改章节标题。要改章号，请让模型移动这一章。
file-displaced =
    .hint = 若是想调整章号，请先到“历史”里撤销，再让模型插入或移动章节。
file-not-written =
    .hint = 排除问题后，请到“体检”页点“采纳手动修改并补回文件”。
file-behind =
    .hint = 到“体检”页点“采纳手动修改并补回文件”即可。
file-edited =
    .hint = 下次用到时会自动收入，也可以现在就点“采纳手动修改并补回文件”。
file-stray =
    .hint = 要收入它，请照旁边的文件给它命名，再点“采纳手动修改并补回文件”。

## Findings on people

absent-speaks =
    .hint = 请把这句话改由别人说，或写明是回忆、梦境、书信。若是鬼魂，或确实回来了，请点“有意为之”；回来了的，还要改人物卡上的状态。
absent-acts =
    .hint = 请把这个动作改由别人做，或写明是回忆、梦境。若是鬼魂，或确实回来了，请点“有意为之”；回来了的，还要改人物卡上的状态。
injury-ignored =
    .hint = 请照伤情改写这个动作，或点“有意为之”。若伤已经好了，请清空人物卡上的“伤势”。
item-elsewhere =
    .hint = 请写出转手的经过并修改两人的人物卡，或给{ $name }换一件东西，或点“有意为之”。
rank-misstated =
    .hint = 请改正这里或人物卡上的境界。若是有意伪装，请点“有意为之”。
trait-differs =
    .hint = 请改正这里或人物卡。若是乔装或光线所致，请点“有意为之”。
rank-fell =
    .hint = 请改正人物卡上的境界。若确实跌了境界，请点“有意为之”。
rank-unchecked =
    .hint = 请把各个境界从低到高告诉模型，让它登记。
return-unexplained = { $name }此前已{ $status }，现在却记为{ $now }，也没有交代原因。
    .hint = 请改正人物卡上的状态。若剧情确实如此，请点“有意为之”。
card-incomplete =
    .hint = 可以让模型补全这张人物卡。
long-unseen =
    .hint = 请提一笔，或安排出场；若不再出场，请把人物卡上的状态改为“离场”。
cast-missing =
    .hint = 请让此人出场，或修改章纲。若正文用了别的称呼，请加进人物卡的“别名”。
name-misspelt =
    .hint = 请改正。若是别称，请加进人物卡的“别名”；若另有所指，请点“有意为之”。
death-undeclared =
    .hint = 请把人物卡上的状态改为“死亡”，否则后文还会把此人当作活人。若{ $name }没有死，请点“有意为之”。
advance-undeclared = { $name }似乎在这里晋入{ $rank }，但人物卡上还没有改。
    .hint = 请修改人物卡上的境界。若并没有突破，请点“有意为之”。
gift-undeclared = { $item }似乎在这里到了{ $name }手上，但人物卡上还没有。
    .hint = 请加进人物卡的“持有”。若只是当场借用，请点“有意为之”。
person-unknown =
    .hint = 请到“人物”页建人物卡；若是已有人物的别称，请加进那张卡的“别名”。
place-unknown =
    .hint = 可以让模型登记，以免日后写法不一。

## Findings on secrets and foreshadowing

secret-unlearned =
    .hint = 请删去，或写出{ $name }是怎么知道的，再到“秘密”页加为知情者。若正文没有问题，请点“有意为之”。
secret-overheard = { $teller }说出“{ $fact }”之后，{ $name }也提到了这件事，但还不在知情者之列。
    .hint = 请到“秘密”页加为知情者，以免后面的章节误判。
knowledge-used =
    .hint = 请到“秘密”页加为知情者，并填上从第几章起知道。若早已知情，只是换了说法，请点“有意为之”。
knowledge-told =
    .hint = 请到“秘密”页把{ $name }加为知情者，并填上从第几章起知道。
knowledge-unsourced =
    .hint = 请告诉模型是谁说的，或是怎么发现的，让它补上。
reveal-forbidden =
    .hint = 请按下不表，或修改章纲。若这几个词在这里另有所指，请点“有意为之”。
debt-unplanted =
    .hint = 请到“伏笔”页新增，或改正它埋在第几章。
debt-misnamed =
    .hint = 若是同一条，请到“伏笔”页合并。
debt-overdue =
    .hint = 请回收；也可以到“伏笔”页标为已回收、已放弃，或把预定的章号往后挪。
cheque-breached =
    .hint = 读者记得这个期限：请立即兑现，或在故事里交代延期，再到“伏笔”页改期。
more-debts-due = 另有 { $count } 条伏笔即将到期或已逾期。
    .hint = 详见“伏笔”页。
debt-reopened =
    .hint = 请在别的章节回收，或到“伏笔”页标为已放弃。也可以就让它悬着。
suspense-idle =
    .hint = 请点一笔，并让模型登记；或者揭晓、放弃。
herring-incomplete =
    .hint = 请到“伏笔”页编辑它，填上“误导方向”和“真相”。

## Findings on facts and figures

evidence-absent = 有一条事实依据的是这段话，但本章里没有它。
    .hint = 若这条事实已不成立，请在本章页面点它旁边的“删除”；否则请点“有意为之”。
evidence-gone = 有一条事实依据的是这段话，但它已不在本章里。
    .hint = 若这条事实已不成立，请在本章页面点它旁边的“删除”；否则请点“有意为之”。
evidence-misquoted = 有一条事实依据的是这段话，但本章里没有它。
    .hint = 最接近的是“{ $closest }”。若意思没变，请点“有意为之”。
day-backwards =
    .hint = 请告诉模型正确的日子，或说明这是回忆，让它改过来。
sum-wrong =
    .hint = 请改正数字，或让模型补上漏掉的那笔变动。
balance-jumps = { $name }：账上是 { $before }，没有登记变动，余额却写成 { $balance }，现已按 { $balance } 记。
    .hint = 若情节里确有这笔变动（{ $change }），请让模型补上；否则请改正数字。
overspent =
    .hint = 请改正数字，或告诉模型其余部分的来源。若确是欠账，请点“有意为之”。
contradiction-reported =
    .hint = 两处改掉任何一处即可；若本来就要这样写，请点“有意为之”。

## Findings on the text

stops-mid-sentence =
    .hint = 请把这句话写完。有意戛然而止的，请以破折号或省略号收尾。
omits-passage =
    .hint = 请把这一段补回来。旧稿在“历次版本”里。
ending-missing =
    .hint = 请从“历次版本”里把结尾找回来。若确实要删，请点“有意为之”。
reasoning-left =
    .hint = 请删掉这段思考过程。
outline-missing =
    .hint = 请在编辑器里点“章纲”补写，或让模型为本书关掉这项检查。
passage-reused =
    .hint = 请重写。若是有意呼应或引用前文，请点“有意为之”。
habits-found =
    .hint = 请改写所列的句子，同类的一并改。全书走势见“文风”页。
phrase-overused =
    .hint = 请在这里换个说法。若是专有名词，可以让模型登记。
style-drifted =
    .hint = 请重读开篇几章。若是有意改变，请让模型重设文风基准。

## Single words

source-debt = 伏笔
stated-declared = 已登记
word-debt = 伏笔
word-verdict = 审稿
word-waive = 标为有意为之
word-unwaive = 撤回“有意为之”
word-lock = 标为已发布
word-unlock = 取消已发布标记
