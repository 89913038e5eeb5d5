# A moving circle against still circles and walls: exact at any speed, with no nudges.
# An obstacle is {"a": Vector2, "b": Vector2, "radius": float}: a wall of that half-width, or with a == b a circle.

const GRAZE: float = 1e-6 # A shallower approach is rounding: a ball that slides along a wall would bounce on the spot.
const MAX_BOUNCES: int = 1000 # A ball with no room stops for the rest of the tick, and never leaves by force.
const MISS: Dictionary = {"time": INF, "normal": Vector2.ZERO}

# When a point at p with velocity v comes within reach of the segment ab, and the normal there.
static func time_of_impact(p: Vector2, v: Vector2, reach: float, a: Vector2, b: Vector2) -> Dictionary:
	var axis: Vector2 = b - a
	var offset: Vector2 = p - a
	if axis != Vector2.ZERO:
		var normal: Vector2 = Vector2(-axis.y, axis.x).normalized() * (1.0 if axis.cross(offset) >= 0.0 else -1.0)
		var gap: float = offset.dot(normal) - reach
		if gap > 0.0 and v.dot(normal) >= 0.0:
			return MISS
		var side_time: float = gap / -v.dot(normal) if gap > 0.0 else 0.0
		var along: float = (offset + v * side_time).dot(axis) / axis.length_squared()
		if along >= 0.0 and along <= 1.0:
			return {"time": side_time, "normal": normal}
		if along > 1.0: # It passes the flat side, so only that round end is left.
			offset = p - b
	var closing: float = -offset.dot(v)
	var discriminant: float = v.length_squared() * reach * reach - offset.cross(v) * offset.cross(v)
	if closing <= 0.0 or discriminant <= 0.0:
		return MISS
	var time: float = max(0.0, (offset.length_squared() - reach * reach) / (closing + sqrt(discriminant)))
	return {"time": time, "normal": (offset + v * time).normalized()}

# Flies a ball for dt seconds, through every bounce on the way. Returns its position, velocity, bounces and hits.
# Each hit has the obstacle and its index, the ball's position then, and the normal.
static func advance(position: Vector2, velocity: Vector2, radius: float, dt: float, obstacles: Array) -> Dictionary:
	var hits: Array = []
	for bounces in range(MAX_BOUNCES):
		var first: Dictionary = MISS
		for index in range(obstacles.size()):
			var it = obstacles[index]
			var hit: Dictionary = time_of_impact(position, velocity, radius + it.radius, it.a, it.b)
			# Only an approach is a contact, so the wall just left needs no nudge, and a corner's other wall is not skipped.
			if hit.time < first.time and velocity.dot(hit.normal) < -GRAZE * velocity.length():
				first = {"time": hit.time, "normal": hit.normal, "index": index}
		if first.time > dt:
			return {"position": position + velocity * dt, "velocity": velocity, "bounces": bounces, "hits": hits}
		position += velocity * first.time
		velocity -= first.normal * (2.0 * velocity.dot(first.normal))
		dt -= first.time
		hits.append({"obstacle": obstacles[first.index], "index": first.index, "position": position, "normal": first.normal})
	return {"position": position, "velocity": velocity, "bounces": MAX_BOUNCES, "hits": hits}
