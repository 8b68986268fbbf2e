//! The words that matter. Every other word is a [`Token::Word`].

/// What the scanner makes of a word, a number or a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(u32),
    /// A number in words. It counts only beside `disk` or `peg`: `the small one` is no disk 1.
    Spelled(u8),
    /// A lone letter, with `A` as 1.
    Letter(u8),
    /// `left`, `mid` or `right`, from 1.
    Side(u8),
    /// Two peg letters run together: `AC`.
    Pair(u8, u8),
    Key(Key),
    Word,
    Arrow,
    Ellipsis,
    Open(u8),
    Close(u8),
    /// `,`, `;`, `|` or a tab.
    Delimiter(u8),
    /// `:`, `=` or `?`: what follows answers what went before.
    Colon,
    Stop,
    Quote,
}

impl Token {
    /// How many disks or pegs this may stand for.
    pub fn values(self) -> usize {
        match self {
            Self::Number(_) | Self::Side(_) | Self::Letter(1..=8) => 1,
            Self::Pair(..) => 2,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    // These speak of the value after them.
    Disk,
    Peg,
    From,
    To,
    Step,
    Move,
    Ordinal,
    // These speak of the value before them.
    IsFrom,
    IsTo,
    IsStep,
    IsName,
    IsQuantity,
    /// As in `1 of 7`.
    Of,
    /// More than one disk or peg, so the line is no single move.
    Several,
    /// Belongs to a title, unless the line names a disk.
    Title,
    /// `moves` or `steps`: after a number, it makes a total.
    Moves,
    Total,
    /// Denies, qualifies or repeats what the line says.
    Doubt,
    /// Common in moves, and means nothing.
    Filler,
}

/// The longest word that [`english`] knows.
pub(super) const LONGEST_WORD: usize = 11;

/// The token for a word of two letters or more, in lower case.
#[inline]
#[rustfmt::skip]
pub(super) fn english(word: &[u8]) -> Token {
    Token::Key(match word {
        b"disk" | b"disc" | b"ring" | b"plate" => Key::Disk,
        b"peg" | b"rod" | b"pole" | b"tower" | b"stack" | b"post" | b"pillar" | b"column" | b"needle"
        | b"pin" | b"stick" => Key::Peg,
        b"from" | b"source" | b"src" | b"origin" | b"off" | b"frompeg" => Key::From,
        b"to" | b"onto" | b"into" | b"target" | b"destination" | b"dest" | b"dst" | b"topeg" => Key::To,
        b"step" | b"turn" => Key::Step,
        b"move" | b"moved" | b"moving" | b"take" | b"put" | b"place" | b"transfer" | b"shift" => Key::Move,
        b"of" => Key::Of,
        b"st" | b"nd" | b"rd" | b"th" => Key::IsName,
        b"disks" | b"discs" | b"rings" | b"plates" | b"pegs" | b"rods" | b"poles" | b"towers" => Key::Several,
        b"hanoi" | b"puzzle" | b"problem" | b"goal" | b"start" | b"initial" | b"state" | b"solve"
        | b"solving" | b"solved" | b"example" => Key::Title,
        b"moves" | b"steps" => Key::Moves,
        b"total" | b"count" => Key::Total,
        b"not" | b"cannot" | b"never" | b"invalid" | b"illegal" | b"error" | b"undo" | b"skip" | b"or"
        | b"if" | b"instead" | b"repeat" | b"times" | b"twice" | b"via" | b"using" | b"through"
        | b"back" => Key::Doubt,
        b"the" | b"top" | b"and" | b"then" | b"next" | b"now" | b"finally" | b"first" | b"it" | b"on" | b"id"
        | b"no" | b"text" | b"number" | b"size" | b"smallest" | b"largest" => Key::Filler,
        b"left" => return Token::Side(1),
        b"mid" | b"middle" | b"center" | b"centre" => return Token::Side(2),
        b"right" => return Token::Side(3),
        b"one" => return Token::Spelled(1),
        b"two" => return Token::Spelled(2),
        b"three" => return Token::Spelled(3),
        b"four" => return Token::Spelled(4),
        b"five" => return Token::Spelled(5),
        b"six" => return Token::Spelled(6),
        b"seven" => return Token::Spelled(7),
        b"eight" => return Token::Spelled(8),
        b"nine" => return Token::Spelled(9),
        b"ten" => return Token::Spelled(10),
        b"boxed" => return Token::Colon,
        b"rightarrow" => return Token::Arrow,
        b"etc" | b"dots" | b"ldots" | b"cdots" | b"vdots" => return Token::Ellipsis,
        &[from @ b'a'..=b'h', to @ b'a'..=b'h'] => return Token::Pair(from - b'a' + 1, to - b'a' + 1),
        _ => return Token::Word,
    })
}

/// Chinese, Japanese and Korean, and signs. A word comes before any that it starts with.
#[rustfmt::skip]
const BEYOND_ASCII: &[(&[&str], Token)] = &[
    (&["汉诺塔", "漢諾塔", "河内塔", "河內塔", "ハノイ", "하노이", "初始", "初期", "초기"], Token::Key(Key::Title)),
    (&["总", "總", "共", "合計", "回数", "手数", "次数", "步数", "총", "횟수"], Token::Key(Key::Total)),
    (&["不", "重复", "重複", "借助", "经过", "経由", "ない", "ません", "繰り返", "반복", "거쳐", "없", "않", "못"], Token::Key(Key::Doubt)),
    (&["移動元", "从", "從", "由", "起点", "起始", "源", "출발"], Token::Key(Key::From)),
    (&["移動先", "到", "至", "往", "向", "终点", "目标", "目標", "도착"], Token::Key(Key::To)),
    (&["から", "より", "에서", "부터"], Token::Key(Key::IsFrom)),
    (&["に", "へ", "まで", "으로", "로", "에"], Token::Key(Key::IsTo)),
    (&["圆盘", "圓盤", "円盤", "円板", "盘", "盤", "碟", "ディスク", "원반", "원판", "디스크"], Token::Key(Key::Disk)),
    (&["柱", "杆", "桿", "塔", "座", "棒", "杭", "ポール", "ペグ", "기둥", "막대", "장대", "탑"], Token::Key(Key::Peg)),
    (&["步骤", "步驟", "手順", "ステップ", "단계"], Token::Key(Key::Step)),
    (&["步", "次", "回", "手", "회"], Token::Key(Key::IsStep)),
    (&["号", "號", "番目", "番", "번째", "번"], Token::Key(Key::IsName)),
    (&["个", "個", "枚", "段", "层", "개"], Token::Key(Key::IsQuantity)),
    (&["第"], Token::Key(Key::Ordinal)),
    (&["移动", "移動", "移", "搬", "動かす", "이동", "옮"], Token::Key(Key::Move)),
    (&["将", "將", "把", "子", "上", "的", "を", "の", "目", "을", "를", "의", "으"], Token::Key(Key::Filler)),
    (&["一"], Token::Spelled(1)),
    (&["二", "两", "兩"], Token::Spelled(2)),
    (&["三"], Token::Spelled(3)),
    (&["四"], Token::Spelled(4)),
    (&["五"], Token::Spelled(5)),
    (&["六"], Token::Spelled(6)),
    (&["七"], Token::Spelled(7)),
    (&["八"], Token::Spelled(8)),
    (&["九"], Token::Spelled(9)),
    (&["十"], Token::Spelled(10)),
    (&["左", "왼쪽"], Token::Side(1)),
    (&["中间", "中間", "中央", "真ん中", "가운데"], Token::Side(2)),
    (&["右", "오른쪽"], Token::Side(3)),
    (&["→", "⟶", "⇒", "⟹", "➔", "➜", "➝", "➞", "➡", "↦", "⇨", "⮕"], Token::Arrow),
    (&["←", "⟵", "⇐", "⬅", "↔", "⇄", "⇔", "×"], Token::Key(Key::Doubt)),
    (&["…", "⋯", "⋮", "。。。", "・・・", "省略", "생략"], Token::Ellipsis),
    (&["。"], Token::Stop),
    (&["、"], Token::Delimiter(b',')),
    (&["│"], Token::Delimiter(b'|')),
];

/// The token that `text` starts with, and its length in bytes.
pub(super) fn beyond_ascii(text: &str) -> Option<(Token, usize)> {
    let lead = text.as_bytes().first_chunk::<2>()?;
    BEYOND_ASCII.iter().find_map(|(words, token)| {
        let starts = |word: &&&str| word.as_bytes().starts_with(lead) && text.starts_with(**word);
        words.iter().find(starts).map(|word| (*token, word.len()))
    })
}
