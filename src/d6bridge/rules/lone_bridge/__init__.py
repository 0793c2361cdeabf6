"""The bridge by itself: a battle with no map, no damage and no order of play, which stays in the phase `bridge`."""
