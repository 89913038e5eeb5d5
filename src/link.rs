//! What follows the `#` of a link: fields joined by `&`, as in `PAGE#galton&model=swept`. A browser never sends that
//! part to the server. A long text, such as a scene, is packed: deflated, in URL-safe Base64.

use std::fmt::Display;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::{self, CompressionLevel};
use miniz_oxide::inflate;

use crate::diagnostic::{Complaint, Diagnostic};
use crate::scene::limits::MAX_BYTES;

/// What messages call a link, in place of a file's name.
pub(crate) const ORIGIN: &str = "shared link";

/// Keys and their values, in order. The first key says what the link opens, and may have no value.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Link(Vec<(String, String)>);

impl Link {
    pub fn to(subject: &str) -> Self {
        Self(vec![(subject.into(), String::new())])
    }

    /// `None` if `address` has no `#`. Keys may be in any case.
    pub fn parse(address: &str) -> Option<Self> {
        // Mail wraps long lines.
        let fragment: String = address.split_once('#')?.1.split_whitespace().collect();
        let fragment = percent_encoding::percent_decode_str(&fragment).decode_utf8_lossy();
        let fields = fragment.split('&').map(|field| field.split_once('=').unwrap_or((field, "")));
        Some(Self(fields.map(|(key, value)| (key.to_lowercase(), value.into())).collect()))
    }

    /// The whole link, to `page`.
    pub fn address(&self, page: &str) -> String {
        let field =
            |(key, value): &(String, String)| if value.is_empty() { key.clone() } else { format!("{key}={value}") };
        let fields: Vec<_> = self.0.iter().map(field).collect();
        format!("{}#{}", page.split('#').next().unwrap_or_default(), fields.join("&"))
    }

    pub fn subject(&self) -> &str {
        self.0.first().map_or("", |(key, _)| key)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// Finite numbers with commas between them; none if there is no such field.
    pub fn numbers(&self, key: &str) -> Result<Vec<f64>, Diagnostic> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let numbers = self.get(key).into_iter().flat_map(|list| list.split(',')).map(number);
        numbers.collect::<Option<_>>().ok_or_else(|| bad_field(key, "write a number, such as 2.5"))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Diagnostic> {
        match self.numbers(key)?[..] {
            [] => Ok(None),
            [number] => Ok(Some(number)),
            _ => Err(bad_field(key, "write one number, such as 2.5")),
        }
    }

    /// The text that was [packed](Self::pack) under `key`.
    pub fn packed(&self, key: &str) -> Option<Result<String, Diagnostic>> {
        let damaged = || Complaint::new("it is cut short or damaged", "copy the whole link again").about(ORIGIN);
        Some(unpack(self.get(key)?, MAX_BYTES).ok_or_else(damaged))
    }

    /// Adds a field whose value has no `&`, `%` or space.
    pub fn set(&mut self, key: &str, value: impl Display) {
        self.0.push((key.into(), value.to_string()));
    }

    /// Adds a field that holds any text.
    pub fn pack(&mut self, key: &str, text: &str) {
        self.set(key, pack(text, CompressionLevel::BestCompression));
    }
}

pub(crate) fn pack(text: &str, level: CompressionLevel) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(text.as_bytes(), level as u8))
}

/// `None` if it is damaged, or holds more than `limit` bytes.
pub(crate) fn unpack(packed: &str, limit: usize) -> Option<String> {
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(packed).ok()?;
    String::from_utf8(inflate::decompress_to_vec_zlib_with_limit(&deflated, limit).ok()?).ok()
}

pub(crate) fn bad_field(key: &str, remedy: impl Into<String>) -> Diagnostic {
    Complaint::new(format!("its `{key}` cannot be used"), remedy).about(ORIGIN)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn scene_in(address: &str) -> Result<String, Diagnostic> {
        Link::parse(address).unwrap().packed("scene").unwrap()
    }

    proptest! {
        #[test]
        fn a_link_carries_any_text_and_a_cut_one_is_refused(toml in ".{0,400}", cut in 1..8_usize) {
            let mut link = Link::default();
            link.pack("scene", &toml);
            let address = link.address("https://example.org/carom/#scene=old");
            prop_assert!(address.starts_with("https://example.org/carom/#scene=") && address.matches('#').count() == 1);
            prop_assert_eq!(scene_in(&address).unwrap(), toml);
            prop_assert!(scene_in(&address[..address.len() - cut]).is_err());
        }
    }

    #[test]
    fn a_link_packed_by_another_zlib_opens() {
        assert_eq!(scene_in("#scene=eNoryUzOji9KLElVsFUwNuACACxtBKE").unwrap(), "tick_rate = 30\n");
    }

    #[test]
    fn a_link_that_mail_has_wrapped_and_escaped_reads_the_same() {
        let clean = Link::parse("#pi&model=trigger+substeps=4&view=1,2,3,4").unwrap();
        assert_eq!(Link::parse("#pi&model=trigger%2Bsub\r\n  steps%3D4&view=1%2C2,3,4\n").as_ref(), Some(&clean));
        assert_eq!((clean.subject(), clean.get("model")), ("pi", Some("trigger+substeps=4")));
        assert!(clean.number("view").is_err() && clean.numbers("model").is_err());
    }
}
