# Call it as an overlap begins; reach is the sum of the two radii. Returns the position and velocity.
static func bounce(at: Vector2, velocity: Vector2, centre: Vector2, reach: float) -> Array:
	var offset: Vector2 = at - centre
	var along: float = offset.dot(velocity) # +normal
	var speed2: float = velocity.length_squared() # +normal
	var square: float = along * along - speed2 * (offset.length_squared() - reach * reach) # +normal
	offset -= velocity * (along + sqrt(max(0.0, square))) / speed2 # +normal
	if velocity.dot(offset) >= 0.0: return [at, velocity] # +approach
	at = centre + offset # +rewind
	return [at, velocity.bounce(offset.normalized())]
# In the project's settings, set the physics ticks per second to SUBSTEP_RATE. # +substeps
