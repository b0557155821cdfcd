//! Reads forms and queries as nested values: `a[b]=c` is an object, and `a[]=b` and `a[0]=b` are
//! lists.

use std::borrow::Cow;

use super::limits::{MAX_VALUES, too_deep, too_many_values};
use crate::rules::document::{Document, Repeats, Tag, Writer};
use crate::rules::{BodyLimits, Rejection};

/// This depth applies whatever limit is set, so that the stack is safe. JSON stops here too.
const MAX_DEPTH: usize = 128;
/// Ends each key of a field's path, so `a[b][]` is kept as `a[b[[`. No key can contain it.
const KEY_END: char = '[';

/// The fields of URL-encoded text, for a server that splits it at `&` or at `;` too.
pub fn every_pair(text: &[u8]) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    text.split(|byte| *byte == b';').flat_map(form_urlencoded::parse)
}

/// Every reading of URL-encoded text. Older servers split it at semicolons too.
pub fn urlencoded(text: &[u8], limits: BodyLimits) -> Result<Vec<Document>, Rejection> {
    let read = |pairs: &mut dyn Iterator<Item = (Cow<'_, str>, Cow<'_, str>)>| {
        let mut form = Form::new(text.len(), limits);
        for (name, value) in pairs {
            form.add(&name, &value)?;
        }
        form.readings()
    };
    let mut all = read(&mut form_urlencoded::parse(text))?;
    if text.split(|byte| *byte == b';').skip(1).any(|piece| piece.contains(&b'=')) {
        all.extend(read(&mut every_pair(text))?);
    }
    Ok(all)
}

/// Positions in a form's text, where a field's path is followed by its value.
struct Field {
    start: u32,
    /// The end of the path's first `[]`, or else of the whole path.
    list_end: u32,
    path_end: u32,
    end: u32,
}

/// The fields of a form, in the order in which they came.
pub struct Form {
    text: String,
    fields: Vec<Field>,
    keys: usize,
    max_nesting: usize,
}

impl Form {
    pub fn new(capacity: usize, limits: BodyLimits) -> Self {
        let max_nesting = limits.max_nesting.min(MAX_DEPTH);
        Self { text: String::with_capacity(capacity), fields: Vec::new(), keys: 0, max_nesting }
    }

    pub fn add(&mut self, name: &str, value: &str) -> Result<(), Rejection> {
        let stray =
            || Rejection::ambiguous("A field's name has stray brackets. Write it as a[b][c].");
        let (first, rest) = match name.split_once('[') {
            Some((first, rest)) if !first.is_empty() => {
                (first, Some(rest.strip_suffix(']').ok_or_else(stray)?))
            }
            _ => (name, None),
        };
        let (start, mut list_end) = (self.text.len(), None);
        for (depth, key) in
            [first].into_iter().chain(rest.into_iter().flat_map(|it| it.split("]["))).enumerate()
        {
            if depth > 0 && depth >= self.max_nesting {
                return Err(too_deep(self.max_nesting));
            }
            if key.contains(['[', ']']) {
                return Err(stray());
            }
            self.text.push_str(key);
            self.text.push(KEY_END);
            self.keys += 1;
            list_end = list_end.or((depth > 0 && key.is_empty()).then_some(self.text.len()));
        }
        let path_end = self.text.len();
        self.text.push_str(value);
        if self.keys > MAX_VALUES || u32::try_from(self.text.len()).is_err() {
            return Err(too_many_values());
        }
        let positions = [start, list_end.unwrap_or(path_end), path_end, self.text.len()];
        let [start, list_end, path_end, end] = positions.map(|at| at as u32);
        self.fields.push(Field { start, list_end, path_end, end });
        Ok(())
    }

    fn between(&self, start: u32, end: u32) -> &str {
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }

    fn path(&self, field: &Field) -> &str {
        self.between(field.start, field.path_end)
    }

    fn value(&self, field: &Field) -> &str {
        self.between(field.path_end, field.end)
    }

    /// The key that begins `offset` bytes into a field's path. `None` if the path has ended.
    fn key(&self, field: &Field, offset: usize) -> Option<&str> {
        Some(self.path(field).get(offset..)?.split_once(KEY_END)?.0)
    }

    /// Gives one reading. If a name is repeated it gives three: all its values, the first and the last.
    pub fn readings(mut self) -> Result<Vec<Document>, Rejection> {
        // Sorting brings the fields of each object together. Those of a `[]` list keep their order.
        let mut fields = std::mem::take(&mut self.fields);
        fields
            .sort_unstable_by_key(|field| (self.between(field.start, field.list_end), field.start));
        let mut writer = Writer::with_capacity(self.text.len() + self.text.len() / 8 + 16);
        self.write_object(&mut writer, &fields, 0)?;
        let is_repeated = |pair: &[Field]| matches!(pair, [left, right] if self.path(left) == self.path(right) && !self.path(left).contains("[["));
        let count = if fields.windows(2).any(is_repeated) { 3 } else { 1 };
        let (document, ways) =
            (Document::from(writer), [Repeats::All, Repeats::First, Repeats::Last]);
        Ok(ways.into_iter().take(count).map(|repeats| document.as_form(repeats)).collect())
    }

    /// Divides `fields` by the key at `offset`.
    fn groups<'f>(
        &'f self,
        fields: &'f [Field],
        offset: usize,
    ) -> impl Iterator<Item = (&'f str, &'f [Field])> {
        let groups =
            fields.chunk_by(move |left, right| self.key(left, offset) == self.key(right, offset));
        groups.filter_map(move |group| Some((self.key(group.first()?, offset)?, group)))
    }

    fn write_object(
        &self,
        writer: &mut Writer,
        fields: &[Field],
        offset: usize,
    ) -> Result<(), Rejection> {
        let object = writer.open(Tag::Object);
        for (key, group) in self.groups(fields, offset) {
            writer.scalar(Tag::Untyped, key);
            self.write(writer, group, offset + key.len() + 1)?;
        }
        writer.close(object);
        Ok(())
    }

    /// Writes one value from `fields`, whose paths all have the same first `offset` bytes.
    fn write(&self, writer: &mut Writer, fields: &[Field], offset: usize) -> Result<(), Rejection> {
        // A field is text if its path has ended, a list's item if its next key is empty, and else a member.
        let shape = |field| self.key(field, offset).map(str::is_empty);
        let is_item = fields.first().and_then(shape);
        if fields.iter().any(|field| shape(field) != is_item) {
            let detail = "A field is given in two shapes, as in a=1&a[b]=2. Give it in one.";
            return Err(Rejection::ambiguous(detail));
        }
        let items: Box<dyn Iterator<Item = _>> = match is_item {
            None => {
                self.write_text(writer, fields);
                return Ok(());
            }
            Some(true) => Box::new(fields.chunks(1).map(|item| ("", item))),
            Some(false) => match self.numbered(fields, offset) {
                Some(items) => Box::new(items),
                None => return self.write_object(writer, fields, offset),
            },
        };
        let list = writer.open(Tag::List);
        for (key, item) in items {
            self.write(writer, item, offset + key.len() + 1)?;
        }
        writer.close(list);
        Ok(())
    }

    /// The groups of `fields` in numerical order, if each is named by a number of its own.
    fn numbered<'f>(
        &'f self,
        fields: &'f [Field],
        offset: usize,
    ) -> Option<impl Iterator<Item = (&'f str, &'f [Field])>> {
        let groups =
            self.groups(fields, offset).map(|(key, it)| Some((key.parse::<u64>().ok()?, it)));
        let mut groups: Vec<_> = groups.collect::<Option<_>>()?;
        groups.sort_unstable_by_key(|(number, _)| *number);
        let is_distinct = groups.is_sorted_by(|left, right| left.0 < right.0);
        is_distinct
            .then(|| groups.into_iter().flat_map(move |(_, group)| self.groups(group, offset)))
    }

    fn write_text(&self, writer: &mut Writer, fields: &[Field]) {
        if let [only] = fields {
            return writer.scalar(Tag::Untyped, self.value(only));
        }
        let (repeated, list, mut last) = (writer.open(Tag::Repeated), writer.open(Tag::List), 0);
        for field in fields {
            last = writer.written();
            writer.scalar(Tag::Untyped, self.value(field));
        }
        writer.close(list);
        writer.integer(writer.written() - last);
        writer.close(repeated);
    }
}
