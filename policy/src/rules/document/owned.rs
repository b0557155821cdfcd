//! A document that owns its text. Its readings and its parts share that text.

use std::char::REPLACEMENT_CHARACTER;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{JsonRef, Repeats, Tag, Writer};

/// Giving back fewer bytes than this is not worth a call of the allocator.
const MAX_SPARE_BYTES: usize = 256;

/// One reading of a body, a query or a tool's arguments.
#[derive(Clone, Debug)]
pub struct Document {
    text: Arc<String>,
    tag: Tag,
    payload: Range<usize>,
    repeats: Repeats,
    is_form: bool,
    without_replacements: OnceLock<Option<Arc<Document>>>,
}

impl From<Writer> for Document {
    fn from(Writer(mut text): Writer) -> Self {
        if text.capacity() - text.len() > MAX_SPARE_BYTES {
            text.shrink_to_fit();
        }
        let root = JsonRef::split(&text, Repeats::All).map(|(root, _)| (root.tag, root.size()));
        let (tag, size) = root.unwrap_or((Tag::Null, 0));
        let (payload, without_replacements) = (text.len() - size..text.len(), OnceLock::new());
        Self {
            text: text.into(),
            tag,
            payload,
            repeats: Repeats::All,
            is_form: false,
            without_replacements,
        }
    }
}

impl From<&Value> for Document {
    fn from(value: &Value) -> Self {
        let mut writer = Writer::default();
        writer.value(value);
        writer.into()
    }
}

impl Document {
    pub fn empty_object() -> Self {
        Self::object([])
    }

    /// Copies `entries`, whose keys must all differ, into a new object.
    pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, JsonRef<'a>)>) -> Self {
        let mut writer = Writer::default();
        let object = writer.open(Tag::Object);
        for (key, value) in entries {
            writer.scalar(Tag::String, key);
            writer.scalar(value.tag, value.payload);
        }
        writer.close(object);
        writer.into()
    }

    pub fn root(&self) -> JsonRef<'_> {
        let payload = self.text.get(self.payload.clone()).unwrap_or_default();
        JsonRef { tag: self.tag, payload, repeats: self.repeats }
    }

    /// Makes a document of `value`, which must be a value of this one. Nothing is copied.
    pub fn part(&self, value: JsonRef<'_>) -> Self {
        let start = value.payload.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let payload = start..start + value.size();
        Self { tag: value.tag, payload, without_replacements: OnceLock::new(), ..self.clone() }
    }

    /// Marks it as a form, read by a server that treats repeated fields in this way.
    pub(crate) fn as_form(&self, repeats: Repeats) -> Self {
        Self { repeats, is_form: true, ..self.clone() }
    }

    pub fn is_form(&self) -> bool {
        self.is_form
    }

    /// Itself, and then what a parser would read that drops a lone surrogate, if that differs.
    /// The JSON reader writes U+FFFD for one, as most parsers do.
    pub(crate) fn surrogate_readings(&self) -> impl Iterator<Item = &Self> {
        let dropped = self.without_replacements.get_or_init(|| {
            let has_any = !self.is_form && self.root().payload.contains("\u{fffd}");
            has_any.then(|| {
                let mut writer = Writer::with_capacity(self.payload.len());
                writer.copy_without(self.root(), REPLACEMENT_CHARACTER);
                Arc::new(writer.into())
            })
        });
        std::iter::once(self).chain(dropped.as_deref())
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.root().serialize(out)
    }
}

/// Compact JSON, with the keys of each object in order.
impl fmt::Display for Document {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
