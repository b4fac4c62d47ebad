//! A generated serial: 500 people, and chapters of about 3,000 characters with a dozen facts.

use serde_json::{Value, json};

use crate::Result;
use crate::server::Client;

const CAST: usize = 500;
const SURNAMES: &str = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施张孔";
const GIVEN_NAMES: &str = "安柏川岱衡珏岚铭楠沛杉棠蔚曦砚瑶瑜昭舟梓";
/// A clause takes one word from each row, so that few are alike.
const CLAUSE: [&str; 4] = [
    "山风 河雾 更鼓声 渡口的灯 檐下的冰凌 远处的狗叫 半截蜡烛 湿透的缆绳 一只乌鸦 守夜的老兵 账房先生 卖炭的少女",
    "慢慢 忽然 又 一直 已经 悄悄 终于 还在 偏偏 照旧",
    "绕过 压住 惊动 落进 贴着 穿过 挡住 碰翻 盖住 擦过 撞上 漫过",
    "石阶 城门 马槽 账本 芦苇荡 旧船 粮仓 井台 窗纸 桅杆 柴堆 界碑 药炉 戏楼",
];
const ACTIONS: [&str; 6] = [
    "右手握紧了长剑",
    "快步走出门去",
    "看见了河上的船",
    "把茶碗推到一边",
    "揉了揉漆黑的眼睛",
    "只是炼气修士",
];

/// The same sequence on every run.
struct Dice(usize);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % sides
    }

    fn clause(&mut self) -> String {
        let words =
            CLAUSE.iter().filter_map(|row| row.split(' ').nth(self.roll(row.split(' ').count())));
        words.collect()
    }

    /// One of 20,000 made-up words. As in real prose, a few are common and most are rare.
    fn word(&mut self) -> String {
        let rank = 20_000_f64.powf(self.roll(1 << 20) as f64 / f64::from(1 << 20)) as u32;
        let letter = |step: u32| char::from_u32(0x5400 + rank * step % 2999).unwrap_or_default();
        format!("{}{}", letter(7), letter(11 + rank / 2999))
    }
}

pub fn name(index: usize) -> String {
    let letter = |letters: &str, index| letters.chars().cycle().nth(index).unwrap_or_default();
    format!("{}{}之", letter(SURNAMES, index % 25), letter(GIVEN_NAMES, index / 25))
}

/// Makes the book and its chapter 0.
pub async fn begin(client: &Client, book: &str) -> Result<()> {
    client
        .call("init", json!({ "bookId": book, "title": "渡河", "targetWords": 3_000_000 }))
        .await?;
    client.call("commit", json!({ "bookId": book, "chapter": 0, "deltas": canon() })).await?;
    Ok(())
}

pub async fn write_settings(client: &Client) -> Result<()> {
    for number in 1..=5 {
        let (name, text) = (format!("风物{number}"), setting(number));
        client
            .call("outline", json!({ "action": "write_setting", "name": name, "text": text }))
            .await?;
    }
    Ok(())
}

fn canon() -> Value {
    let person = |index| {
        let status = if index >= CAST - 50 { "dead" } else { "active" };
        let patch = json!({ "aliases": [format!("门客{index}号")], "realm": "炼气", "status": status, "gender": "male", "traits": { "eyes": "黑色" }, "goal": "活下去" });
        json!({ "name": name(index), "patch": patch })
    };
    json!({
        "characters": (0..CAST).map(person).collect::<Value>(),
        "protagonist": { "name": name(0) },
        "world": { "powerSystem": ["炼气", "筑基", "金丹", "元婴"] },
        "secrets": [{ "fact": "城主是内奸", "tells": ["城主 内奸"], "hidden": true }],
    })
}

fn on_stage(number: usize) -> [String; 4] {
    let mut dice = Dice(number);
    [0, 1 + dice.roll(10), 11 + dice.roll(200), 211 + dice.roll(200)].map(name)
}

/// About 200 characters.
pub fn outline(number: usize) -> String {
    let (cast, mut dice) = (on_stage(number), Dice(!number));
    let beats = ["核心事件", "开头", "中段", "结尾", "钩子"].map(|label| {
        let (who, first, second) = (&cast[dice.roll(cast.len())], dice.word(), dice.word());
        format!(
            "- {label}: {}，{who}带着{first}去找{second}，想起第{}个渡口\n",
            dice.clause(),
            number / 9
        )
    });
    format!("- 出场人物: {}\n{}", cast.join("、"), beats.concat())
}

/// About 3,000 characters in twenty sections.
pub fn setting(number: usize) -> String {
    let mut dice = Dice(number << 32);
    let section = |_| {
        let body = [(); 12].map(|()| format!("{}{}。", dice.clause(), dice.word()));
        format!("## {}\n{}\n\n", dice.word(), body.concat())
    };
    (0..20).map(section).collect()
}

/// A name with a word, and a whole clause, whose every pair of characters is in most chapters.
pub fn queries(number: usize) -> [String; 2] {
    let mut dice = Dice(number << 16);
    [format!("{} {}", on_stage(number / 2)[2], dice.word()), dice.clause()]
}

/// A day, a deadline, a balance and a status panel, each of which follows from the chapter before.
fn figures(number: usize, lead: &str) -> String {
    let (days, level, money) = (9 - number % 8, number / 3 + 1, number * 3);
    format!(
        "次日清晨，{lead}点了点头。距离第{}场大比还有{days}天。他身上还剩{money}块灵石。\n\n\
         【姓名：{lead}】\n【等级：{level}】\n【力量：{number}】\n【敏捷：{number}】\n\n",
        number / 8 + 1
    )
}

/// About `length` characters of narration and speech, with something for every rule to read.
pub fn prose(number: usize, length: usize) -> String {
    let (cast, mut dice) = (on_stage(number), Dice(number));
    let mut text = figures(number, &cast[0]);
    let mut written = text.chars().count();
    while written < length {
        let [first, second, third] = [(); 3].map(|()| dice.clause());
        let (speaker, action) = (&cast[dice.roll(cast.len())], ACTIONS[dice.roll(ACTIONS.len())]);
        let words = [(); 4].map(|()| dice.word()).concat();
        let paragraph =
            format!("{first}，{second}{words}。{speaker}低声说：“{third}。”他{action}。\n\n");
        written += paragraph.chars().count();
        text += &paragraph;
    }
    text
}

/// About `length` characters under chapter headings.
pub fn manuscript(length: usize) -> String {
    let chapter = |number| format!("第{number}章 渡口\n\n{}\n\n", prose(number, 3000));
    (1..=length / 3000).map(chapter).collect()
}

/// The arguments that commit chapter `number`. One debt in ten is never paid.
pub fn chapter(number: usize) -> Value {
    let cast = on_stage(number);
    let evidence = format!("{}把第{number}枚铜符收进怀里", cast[0]);
    let text = format!("{}{evidence}。", prose(number, 3000));
    let debt = |number: usize| format!("第{number}桩悬案");
    let paid = number.checked_sub(20).filter(|planted| planted % 10 != 0).map(debt);
    let hinted = number
        .checked_sub(7)
        .filter(|&planted| planted > 0)
        .map(|planted| json!({ "name": debt(planted) }));
    let lead = json!({ "location": format!("第{number}个渡口"), "items": ["长剑", format!("第{number}枚铜符")] });
    let strand = ["quest", "quest", "fire", "quest", "constellation"][number % 5];
    json!({
        "chapter": number,
        "title": format!("渡河之{number}"),
        "text": text,
        "summary": format!("{}等人第{number}次渡河。", cast[0]),
        "strand": strand,
        "pov": cast[0],
        "hook": { "type": "question", "strength": "medium" },
        "deltas": {
            "characters": [
                { "name": cast[0], "patch": lead, "evidence": evidence },
                { "name": cast[1], "patch": { "location": "渡口" } },
                { "name": cast[2], "patch": { "condition": "左手骨折" } },
            ],
            "timeline": [{ "day": number, "event": "渡河" }],
            "foreshadowing": {
                "planted": [{ "name": debt(number), "plannedPayoff": number + 20, "evidence": evidence }],
                "hinted": hinted.as_slice(),
                "paid": paid.as_slice(),
            },
            "knowledge": [{ "who": cast[0], "fact": format!("第{number}个渡口有暗桩"), "witnessedBy": "亲眼所见" }],
            "quantities": [{ "name": "灵石", "change": 3 }],
        },
    })
}
