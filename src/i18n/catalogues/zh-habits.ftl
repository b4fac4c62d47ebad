## The habits of machine-sounding prose

word-habit_not_but = “不是……而是……”
word-habit_dashes = 破折号
word-habit_similes = 句尾补比喻
word-habit_fragments = 碎句连排
word-habit_silences = 沉默不答
word-habit_muted_manner = 轻声淡语
word-habit_openers = “但”“然后”起句
word-habit_few_connectives = 口语连接词少
word-habit_few_commas = 逗号少
word-habit_no_exclamation = 没有感叹号

habit-not-but = “不是……而是……”用了 { $count } 次。
    .hint = 删掉否定的那半句，直接写是什么。
habit-dashes = 破折号用了 { $count } 处。
    .hint = 只留话被打断的，其余改逗号，或把后半句揉进句子里。
habit-similes = 话说完又补一个“像……”，有 { $count } 处。
    .hint = 留最贴切的一个，其余写到比喻之前就收住。
habit-fragments = 几个字一句、接连往下排的，有 { $count } 处。
    .hint = 并成一句，一口气说完。
habit-silences = “沉默了”“没说话”一类写了 { $count } 次。
    .hint = 让人物接话，或者写他手上在做什么。
habit-muted-manner = “很轻”“很稳”“声音不大”一类写了 { $count } 次。
    .hint = 删掉这些形容，让台词和动作自己带出语气。
habit-openers = 拿“但”“然后”起头的句子有 { $count } 句。
    .hint = 接到上一句后面，或者删掉这个词。
habit-few-connectives = “不过”“于是”“毕竟”这类词全章用了 { $count } 个，叙述发干。
    .hint = 像讲给人听那样，把前后的因果、转折说出来。
habit-few-commas = 句子断得太碎，平均一个句号只配 { $ratio } 个逗号。
    .hint = 同一个人的一串动作用逗号连下去，说完一件事再落句号。
habit-no-exclamation = 全章感叹号 { $count } 个，情绪偏平。
    .hint = 该喊该急的地方让人物喊出来；本就安静的章节不必硬加。
habits-shown-for = 以下次数和原句出自{ $chapter }。

## Their trend over the book

habit-trend-heading = 机器腔走势：看了 { $read } 章，其中 { $flagged } 章偏重。
habit-trend-sampled = 这是从 { $chapters } 章里均匀抽出来的；范围不超过 { $most } 章时逐章统计。
habit-trend-empty = 这个范围内没有已提交的章节可以统计。
habit-trend-units = 数字是各章的平均，按每三千字（英文一千五百词）折算；逗号按每个句号算，感叹号按每章算。这些数字只说文风，不能断定是谁写的，也与 AI 检测的结果无关。
habit-trend-most = { $habit }（上限 { $limit }）：{ $judged } 章里有 { $past } 章超出
habit-trend-least = { $habit }（下限 { $limit }）：{ $judged } 章里有 { $past } 章不足
habit-trend-change = 前期平均 { $early }，后期平均 { $late }
habit-trend-connectives = 口语连接词
habit-trend-commas = 逗号
habit-trend-exclamations = 感叹号
habit-trend-chapters = 章节
habit-trend-flagged = 偏重章数
web-habits = 文风

option-retired = { $path } 已不再检查，已忽略。machine-tells 现在把十样毛病合起来看。
