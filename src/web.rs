//! The program in a browser, which has a page's address in place of a command line.

use std::process::ExitCode;

use sapp_jsutils::JsObject;
use serde_json::json;

use crate::app::{self, Route};
use crate::replay::{Replay, Tolerance};

/// Runs the program. Its first frame goes to where the page's address leads.
pub fn main() -> ExitCode {
    app::open(Route::home()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The page's `carom.verify`: takes a replay's text, runs it again, and answers in JSON as `carom verify` does.
#[expect(unsafe_code, reason = "the page calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn carom_verify(replay: JsObject) -> JsObject {
    let mut text = String::new();
    replay.to_string(&mut text);
    let answer = verify(&text).unwrap_or_else(|error| json!({ "ok": false, "error": error.to_string() }));
    JsObject::string(&answer.to_string())
}

fn verify(text: &str) -> Result<serde_json::Value, Box<dyn std::error::Error>> {
    let replay = Replay::from_text(text, "replay")?;
    Ok(match replay.verify(&replay.play, Tolerance::Exact)? {
        None => json!({ "ok": true, "tick": null, "missile": null }),
        Some(difference) => json!({ "ok": false, "tick": difference.tick, "missile": difference.missile }),
    })
}
