//! `carom sweep`.

use crate::Folder;

const PIXELS: &str = "sweep --reflector-radius 36 --missile-radius 4 --speed 800 --tick-rate 60 --shots 200";

#[test]
fn a_game_in_pixels_gets_its_travel_and_advice() {
    let text = Folder::new().carom(&format!("{PIXELS} --models trigger,trigger+rewind,swept")).ok();
    let advice = text.lines().last().unwrap();
    assert!(advice.ends_with("At 800 (travel 0.333), use trigger+rewind."), "{advice}");
    let lenient = Folder::new().carom(&format!("{PIXELS} --models trigger+substeps=2,swept --tolerance-deg 20")).ok();
    assert!(lenient.trim_end().ends_with("use trigger+substeps=2."), "{lenient}");
}

#[test]
fn json_csv_and_the_report_hold_the_same_rows() {
    let (folder, sweep) = (Folder::new(), format!("{PIXELS} --models trigger,swept"));
    let rows = &folder.carom(&format!("{sweep} --format json --report a.html")).json()["rows"];
    let csv = folder.carom(&format!("{sweep} --format csv --threads 1")).ok();
    let cells: Vec<&str> = csv.lines().nth(1).unwrap().split(',').collect();
    assert_eq!((cells[0], csv.lines().count(), rows[0]["shots"].as_u64()), ("trigger", 3, Some(200)));
    assert_eq!(cells[8].parse().ok(), rows[0]["angle_error_deg"]["p95"].as_f64());

    let page = folder.read("a.html");
    assert!(page.contains(&format!("<td>{:.1}°</td>", rows[0]["angle_error_deg"]["p95"].as_f64().unwrap())));
    let sections = [
        "No: trigger is not good enough at these speeds.",
        "Speed and tick rate",
        "Paths",
        "The worst bounces",
        "Angle errors",
    ];
    assert!(sections.map(|title| page.find(&format!("<h2>{title}<")).unwrap()).is_sorted());
}

#[test]
fn senseless_numbers_are_refused() {
    for flags in
        ["--speed 0", "--speed -5", "--speed nan", "--tick-rate 0", "--shots 0", "--missile-radius inf", "--speed 1e-8"]
    {
        assert!(Folder::new().carom(&format!("sweep {flags}")).failed(2).starts_with("error"), "{flags}");
    }
}

#[test]
fn each_engine_has_the_errors_that_were_measured_in_it() {
    // The share sent the wrong way, and the median and p95 error, of pymunk and of Godot at speed 20.
    for (engine, rule, measured) in
        [("chipmunk", "trigger", [0.012, 7.5, 27.5]), ("godot", "trigger+late", [0.114, 37.8, 68.0])]
    {
        let found =
            Folder::new().carom(&format!("sweep --engine {engine} --speed 20 --models swept --format json")).json();
        let (row, error) = (&found["rows"][0], &found["rows"][0]["angle_error_deg"]);
        assert_eq!((row["model"].as_str(), row["tick_rate"].as_f64()), (Some(rule), Some(60.0)));
        for (figure, measured) in [&row["wrong_way"], &error["median"], &error["p95"]].into_iter().zip(measured) {
            assert!((figure.as_f64().unwrap() / measured - 1.0).abs() < 0.06, "{engine}: {row}");
        }
    }
}

#[test]
fn the_advice_keeps_to_what_the_engine_allows() {
    let advice = |flags: &str| Folder::new().carom(&format!("sweep --speed 20 --shots 200 {flags}")).ok();
    assert!(advice("--engine box2d --models trigger+rewind,swept").contains("examples/swept/"));
    assert!(advice("--engine unity --models trigger+rewind,swept").trim_end().ends_with("use trigger+rewind."));
    assert!(advice("--models trigger,trigger+late").contains("To tell which timing is yours"));
}

#[test]
fn each_rule_is_advised_its_own_remedy_and_an_unknown_engine_how_to_find_its_rule() {
    let folder = Folder::new();
    let models = "flip,flip+once,ray,move-and-collide,swept";
    let said = folder.carom(&format!("sweep --off seam --models {models} --speed 3 --tick-rate 60 --shots 200")).ok();
    for part in ["the seam of two bricks 2 thick", "use flip+once", "use ray", "sinks in to its centre"] {
        assert!(said.contains(part), "{part}: {said}");
    }
    let said = folder.carom("sweep --models ray,move-and-collide,swept --speed 3 --tick-rate 60 --shots 200").ok();
    assert!(said.contains("swept: cast a circle"), "{said}");
    assert!(folder.carom("sweep --engine phaser").failed(2).contains("find your rule"));
}
