//! Adds amounts exactly, which floating point does not.

use std::fmt;

use serde_json::Value;

const MAX_SCALE: u32 = 18;

/// The number `digits` / 10^`scale`.
#[derive(Clone, Copy, Default)]
pub struct Decimal {
    digits: i128,
    scale: u32,
}

impl Decimal {
    /// Reads a number, or text that is a plain decimal, as a form's amounts are.
    pub fn of(value: &Value) -> Option<Self> {
        let text = match value {
            Value::Number(number) => &number.to_string(),
            Value::String(text) => text,
            _ => return None,
        };
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let unsigned = whole.strip_prefix('-').unwrap_or(whole);
        let is_plain = unsigned.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit())
            && (unsigned == "0" || unsigned.starts_with(|first| first != '0'));
        let scale =
            fraction.len().try_into().ok().filter(|scale| is_plain && *scale <= MAX_SCALE)?;
        Some(Self { digits: format!("{whole}{fraction}").parse().ok()?, scale })
    }

    pub fn checked_add(self, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        let scaled = |it: Self| it.digits.checked_mul(10_i128.pow(scale - it.scale));
        Some(Self { digits: scaled(self)?.checked_add(scaled(other)?)?, scale })
    }
}

/// Writes a whole number with a comma after each thousand.
pub fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, one) = (self.digits.unsigned_abs(), 10_u128.pow(self.scale));
        write!(out, "{}{}", if self.digits < 0 { "-" } else { "" }, grouped(digits / one))?;
        match self.scale as usize {
            0 => Ok(()),
            width => write!(out, ".{:0width$}", digits % one),
        }
    }
}
