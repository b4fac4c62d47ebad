//! A generated serial: 500 characters, and chapters of about 3,000 characters with a dozen facts.

use serde_json::{Value, json};

const CAST: usize = 500;
const SURNAMES: &str = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施张孔";
const GIVEN_NAMES: &str = "安柏川岱衡珏岚铭楠沛杉棠蔚曦砚瑶瑜昭舟梓";
const CLAUSES: [&str; 12] = [
    "山风从垭口灌下来",
    "石阶上的霜还没有化",
    "远处有人在敲更",
    "渡口的灯一盏盏灭了",
    "马在槽边打了个响鼻",
    "账本摊在桌上没人去翻",
    "檐下的冰凌滴着水",
    "茶已经凉透了",
    "城门比往日关得早",
    "河面上浮着一层薄雾",
    "他想起去年也是这样的天气",
    "谁也没有先开口",
];

/// The same sequence on every run.
struct Dice(usize);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % sides
    }
}

pub fn name(index: usize) -> String {
    let letter = |letters: &str, index| letters.chars().cycle().nth(index).unwrap_or_default();
    format!("{}{}之", letter(SURNAMES, index % 25), letter(GIVEN_NAMES, index / 25))
}

pub fn canon() -> Value {
    let person = |index| {
        let status = if index >= CAST - 50 { "dead" } else { "active" };
        let patch = json!({ "aliases": [format!("门客{index}号")], "realm": "炼气", "status": status, "goal": "活下去" });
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

pub fn outline(number: usize) -> String {
    format!(
        "- 出场人物: {}\n- 核心事件: 第{number}次渡河\n- 钩子: 灯又灭了一盏",
        on_stage(number).join("、")
    )
}

/// The arguments that commit chapter `number`. One debt in ten is never paid.
pub fn chapter(number: usize) -> Value {
    let (cast, mut dice) = (on_stage(number), Dice(number));
    let evidence = format!("{}把第{number}枚铜符收进怀里", cast[0]);
    let mut text = String::new();
    while text.chars().count() < 3000 {
        let [first, second, third] = [(); 3].map(|()| CLAUSES[dice.roll(CLAUSES.len())]);
        text +=
            &format!("{first}，{second}。{}低声说：“{third}。”\n\n", cast[dice.roll(cast.len())]);
    }
    text += &format!("{evidence}。");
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
                { "name": cast[2], "patch": { "condition": "轻伤" } },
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
