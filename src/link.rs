//! A scene inside a link: `PAGE#scene=` and its TOML, deflated, in URL-safe Base64. A browser never sends what follows
//! the `#` to the server.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::{deflate, inflate};

use crate::diagnostic::{Complaint, Diagnostic};
use crate::scene::limits::MAX_BYTES;

const MARKER: &str = "#scene=";
/// What messages call a link, in place of a file's name.
pub(crate) const ORIGIN: &str = "shared link";

/// A link to `page` that carries a scene's `toml`.
pub(crate) fn share(toml: &str, page: &str) -> String {
    let packed = deflate::compress_to_vec_zlib(toml.as_bytes(), deflate::CompressionLevel::BestCompression as u8);
    format!("{}{MARKER}{}", page.split('#').next().unwrap_or_default(), BASE64_URL_SAFE_NO_PAD.encode(packed))
}

/// The TOML that `link` carries; `None` if it is not such a link.
pub(crate) fn unpack(link: &str) -> Option<Result<String, Diagnostic>> {
    // Whitespace is ignored, since mail programs wrap long links.
    let cargo: String = link.split_once(MARKER)?.1.split_whitespace().collect();
    let packed = BASE64_URL_SAFE_NO_PAD.decode(cargo).ok();
    let bytes = packed.and_then(|packed| inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_BYTES).ok());
    let damaged = || Complaint::new("it is cut short or damaged", "copy the whole link again").about(ORIGIN);
    Some(bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(damaged))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_link_carries_any_text_and_a_cut_one_is_refused(toml in ".{0,400}", cut in 1..8_usize) {
            let link = share(&toml, "https://example.org/carom/#scene=old");
            prop_assert!(link.starts_with("https://example.org/carom/#scene=") && link.matches('#').count() == 1);
            prop_assert_eq!(unpack(&link).unwrap().unwrap(), toml);
            prop_assert!(unpack(&link[..link.len() - cut]).unwrap().is_err());
        }
    }

    #[test]
    fn a_link_packed_by_another_zlib_opens() {
        assert_eq!(unpack("#scene=eNoryUzOji9KLElVsFUwNuACACxtBKE").unwrap().unwrap(), "tick_rate = 30\n");
    }
}
