//! The fixed-width names inside an MD3.

/// The width of every name but a frame's.
pub(super) const NAME_BYTES: usize = 64;

/// A name as text, and as the bytes that the game compares.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Name {
    text: Box<str>,
    /// The bytes are kept only when they are not UTF-8, so that writing changes nothing.
    raw: Option<Box<[u8; NAME_BYTES]>>,
}

impl Name {
    pub fn read(field: &[u8]) -> Self {
        let bytes = until_nul(field);
        match str::from_utf8(bytes) {
            Ok(text) => Self { text: text.into(), raw: None },
            Err(_) => {
                Self { text: String::from_utf8_lossy(bytes).into(), raw: Some(Box::new(padded(bytes))) }
            }
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn to_field(&self) -> [u8; NAME_BYTES] {
        self.raw.as_deref().copied().unwrap_or_else(|| padded(self.text.as_bytes()))
    }
}

/// The name in a field. Exporters leave junk after the terminator, and sometimes leave no room for one.
pub(super) fn until_nul(field: &[u8]) -> &[u8] {
    &field[..field.iter().position(|&byte| byte == 0).unwrap_or(field.len())]
}

pub(super) fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut field = [0; N];
    let length = bytes.len().min(N);
    field[..length].copy_from_slice(&bytes[..length]);
    field
}
