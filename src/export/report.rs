//! Self-contained web pages: the verdict first, then the evidence. They load nothing and run no script.

mod chart;
mod comparison;
mod sweep;

pub(crate) use comparison::of_comparison;
pub(crate) use sweep::of_sweep;

use super::markup::escape;
use crate::draw::palette;

/// A page being written. Every method that takes text escapes it.
struct Page(String);

/// To "is it good enough?".
#[derive(Clone, Copy)]
enum Answer {
    Yes,
    No,
    Unknown,
}

impl Page {
    fn new(title: &str, subtitle: &str) -> Self {
        let colors = [
            ("backdrop", palette::BACKDROP),
            ("panel", palette::PANEL),
            ("rule", palette::GRID),
            ("text", palette::TEXT),
            ("muted", palette::MUTED),
            ("good", palette::GOOD),
            ("rough", palette::YELLOW),
            ("faulty", palette::BAD),
        ];
        let colors = colors.map(|(name, color)| format!("--{name}: {color};")).join(" ");
        let (title, subtitle, style) = (escape(title), escape(subtitle), include_str!("report/style.css"));
        Self(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n\
             <style>\n:root {{ {colors} }}\n{style}</style>\n<h1>{title}</h1>\n<p class=\"muted\">{subtitle}</p>\n"
        ))
    }

    /// The coloured box that a page opens with: a headline, its `reasons`, and what the `remedies` are.
    fn answer(&mut self, answer: Answer, headline: &str, reasons: &[String], remedies: &[String]) {
        let class = ["good", "faulty", "untested"][answer as usize];
        self.markup(&format!("<div class=\"answer {class}\"><h2>{}</h2>", escape(headline)));
        reasons.iter().for_each(|reason| self.paragraph(reason));
        if !remedies.is_empty() {
            let items: String = remedies.iter().map(|remedy| format!("<li>{}</li>", escape(remedy))).collect();
            self.markup(&format!("<h3>The remedy</h3><ul>{items}</ul>"));
        }
        self.markup("</div>");
    }

    fn heading(&mut self, text: &str) {
        self.markup(&format!("<h2>{}</h2>", escape(text)));
    }

    fn paragraph(&mut self, text: &str) {
        self.markup(&format!("<p>{}</p>", escape(text)));
    }

    fn aside(&mut self, text: &str) {
        self.markup(&format!("<p class=\"muted\">{}</p>", escape(text)));
    }

    /// The first row holds the headings.
    fn table(&mut self, rows: &[Vec<String>]) {
        let row = |(index, cells): (usize, &Vec<String>)| {
            let tag = if index == 0 { "th" } else { "td" };
            let cells: String = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect();
            format!("<tr>{cells}</tr>\n")
        };
        let rows: String = rows.iter().enumerate().map(row).collect();
        self.markup(&format!("<div class=\"scroll\"><table>\n{rows}</table></div>"));
    }

    /// A table that stays shut until its `summary` is clicked.
    fn folded_table(&mut self, summary: &str, rows: &[Vec<String>]) {
        self.markup(&format!("<details><summary>{}</summary>", escape(summary)));
        self.table(rows);
        self.markup("</details>");
    }

    /// Pictures side by side: each is an SVG, a title and a caption.
    fn figures(&mut self, figures: impl IntoIterator<Item = (String, String, String)>) {
        self.markup("<div class=\"figures\">");
        for (svg, title, caption) in figures {
            let (title, caption) = (escape(&title), escape(&caption));
            self.markup(&format!("<figure>{svg}<figcaption><b>{title}</b> {caption}</figcaption></figure>"));
        }
        self.markup("</div>");
    }

    /// HTML that is safe already.
    fn markup(&mut self, html: &str) {
        self.0.extend([html, "\n"]);
    }

    fn finish(mut self) -> String {
        self.markup(concat!("<footer>Made with carom ", env!("CARGO_PKG_VERSION"), ".</footer>\n</html>"));
        self.0
    }
}
