use serde_json::{Value, json};
use textmill::options::{ProfileOptions, ReportOptions, Style};
use textmill::{Dataset, ErrorKind, Profile, ProfileExtras};

use crate::{assert_fails, scratch};

fn csv(content: &str) -> Dataset {
    Dataset::from_bytes(content.as_bytes(), "rows.csv").unwrap()
}

fn profile(content: &str) -> Profile {
    Profile::new(&csv(content), ProfileExtras::default(), &ProfileOptions::new()).unwrap()
}

fn report(profile: &Profile) -> Value {
    serde_json::from_str(&profile.report(&ReportOptions::new()).unwrap()).unwrap()
}

#[test]
fn saved_shards_merge_into_the_whole() {
    let path = scratch("shard.profile");
    profile("n\n1\n2\n").save(&path).unwrap();
    let second = Profile::from_bytes(&profile("n\n6\n").to_bytes().unwrap()).unwrap();
    let merged = Profile::merge(&[Profile::load(&path).unwrap(), second]).unwrap();
    assert_eq!(report(&merged), report(&profile("n\n1\n2\n6\n")));
    assert_eq!(report(&merged)["column_info"]["n"]["cell_stats"]["int"]["variance"], json!(7.0));
    assert_fails(Profile::from_bytes(b"n\n1\n"), ErrorKind::InvalidArgument, "not a saved profile");
}

#[test]
fn another_split_asks_for_findings() {
    let test = csv("text\nrain stops play\n");
    let extras = ProfileExtras { against: Some(&test), ..Default::default() };
    let options = ProfileOptions::new().fail_on(["leakage"]);
    let train = Profile::new(&csv("text\nRain stops play\nmoon\n"), extras, &options).unwrap();
    assert_eq!(report(&train)["findings"]["failed"].as_array().unwrap().len(), 1);
    assert!(train.report(&ReportOptions::new().style(Style::Html)).unwrap().contains("<html"));
}
