# In the project's settings, set the physics ticks per second to SUBSTEP_RATE. # +substeps
# == trigger circle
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
# == trigger box
# Call it as an overlap with an upright box begins; half is half its size. Returns the velocity.
static func bounce(at: Vector2, velocity: Vector2, centre: Vector2, half: Vector2) -> Vector2:
	var offset: Vector2 = at - centre
	var gap: Vector2 = offset.abs() - half
	var face: Vector2 = Vector2.RIGHT if gap.x > gap.y else Vector2.DOWN
	var normal: Vector2 = ((gap if gap.x > 0.0 and gap.y > 0.0 else face) * offset.sign()).normalized()
	if velocity.dot(normal) >= 0.0: return velocity # +approach
	return velocity.bounce(normal)
# == flip circle
# Call it after each move; reach is the sum of the two radii. Returns the velocity.
static func flip(at: Vector2, velocity: Vector2, centre: Vector2, reach: float) -> Vector2:
	var offset: Vector2 = at - centre
	if offset.length() >= reach: return velocity
	var axis: int = 1 if abs(offset.y) > abs(offset.x) else 0
	if velocity[axis] * offset[axis] >= 0.0: return velocity # +approach
	velocity[axis] = -velocity[axis]
	return velocity
# == flip box
# Call it after each move, with an array of Rect2. Returns the velocity.
static func flip(at: Vector2, velocity: Vector2, radius: float, boxes: Array) -> Vector2:
	var before: Vector2 = velocity # +once
	for box in boxes:
		var offset: Vector2 = at - box.position - box.size / 2.0
		var gap: Vector2 = offset.abs() - box.size / 2.0
		var distance: float = gap.length() if gap.x > 0.0 and gap.y > 0.0 else max(gap.x, gap.y)
		if distance >= radius: continue
		velocity = before # +once
		radius = distance # From here on only a deeper one counts, in place of this. +once
		var axis: int = 1 if gap.y > gap.x else 0
		if velocity[axis] * offset[axis] >= 0.0: continue # +approach
		velocity[axis] = -velocity[axis]
	return velocity
# == cast
# On a CharacterBody2D, in Godot 4.
func _physics_process(delta: float) -> void:
	var motion: Vector2 = velocity * delta
	for _cast in range(1): # -remainder
	for _cast in range(8): # +remainder
		var query := PhysicsRayQueryParameters2D.create(global_position, global_position + motion, collision_mask, [get_rid()]) # -radius
		var hit: Dictionary = get_world_2d().direct_space_state.intersect_ray(query) # -radius
		var from: Vector2 = global_position # +remainder
		global_position = hit.position + hit.normal * safe_margin if hit else from + motion # -radius
		var hit: KinematicCollision2D = move_and_collide(motion) # +radius
		if not hit: return
		var normal: Vector2 = hit.normal # -radius
		var normal: Vector2 = hit.get_normal() # +radius
		velocity = velocity.bounce(normal)
		motion = (from + motion - global_position).bounce(normal) # +remainder
