/// A message for the user, before translation: a catalogue key and its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub key: &'static str,
    pub arguments: Vec<(&'static str, Argument)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    Number(i64),
    /// A word of the interface, such as `dead`, which the catalogue may translate.
    Word(String),
    Message(Message),
    /// Joined with the language's own separator.
    List(Vec<Argument>),
}

/// Builds a [`Message`]. A test checks every use against the catalogues.
#[macro_export]
macro_rules! msg {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::Message {
            key: $key,
            arguments: vec![$((stringify!($name), $crate::text::Argument::from($value))),*],
        }
    };
}

/// The first `limit` items. If there are more, `last` makes a last item of the message that counts them.
pub fn abridge<T>(mut items: Vec<T>, limit: usize, last: impl FnOnce(Message) -> T) -> Vec<T> {
    let count = items.len().saturating_sub(limit);
    items.truncate(limit);
    items.extend((count > 0).then(|| last(msg!("and-more", count = count))));
    items
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&String> for Argument {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Message> for Argument {
    fn from(message: Message) -> Self {
        Self::Message(message)
    }
}

impl<T: Into<Argument>> From<Vec<T>> for Argument {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Argument {
            fn from(number: $number) -> Self {
                Self::Number(i64::try_from(number).unwrap_or(i64::MAX))
            }
        }
    )*};
}
numbers!(u8, u32, u64, usize, i64);
