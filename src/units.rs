//! Times and sizes as users write them.

use std::time::Duration;

/// Splits `1.5s` into 1.5 and `s`.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let number = text.trim_end_matches(|character: char| character.is_ascii_alphabetic());
    let amount = number.trim().parse().ok().filter(|amount: &f64| *amount >= 0.0)?;
    Some((amount, text[number.len()..].to_ascii_lowercase()))
}

pub(crate) fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let parsed = split_unit(text).and_then(|(amount, unit)| {
        let seconds = match unit.as_str() {
            "ms" => 0.001,
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(amount * seconds).ok()
    });
    parsed.ok_or("expected a time such as 30, 1.5s, 200ms, 10m or 2h")
}

pub(crate) fn parse_size(text: &str) -> Result<usize, &'static str> {
    let parsed = split_unit(text).and_then(|(amount, unit)| {
        let prefix = unit.trim_end_matches("ib").trim_end_matches('b');
        let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix)?;
        Some((amount * 1024f64.powi(power as i32)) as usize).filter(|&bytes| bytes >= 1 << 20)
    });
    parsed.ok_or("expected a size of at least 1M, such as 256M or 4G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_take_units() {
        assert_eq!(parse_time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("200ms"), Ok(Duration::from_millis(200)));
        assert_eq!(parse_time("2m"), Ok(Duration::from_secs(120)));
        assert_eq!(parse_size("256M"), Ok(256 << 20));
        assert_eq!(parse_size("1.5GiB"), Ok(3 << 29));
    }

    #[test]
    fn nonsense_times_and_sizes_are_refused() {
        for text in ["", "-1", "nan", "inf", "1e400", "3 weeks"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        for text in ["", "-1G", "256", "nan", "4X"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
