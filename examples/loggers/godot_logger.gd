# Prints a capture of a game in Godot 3 or 4, for `carom compare`, `fit` and `check`. Add it as an autoload, so that it
# runs before anything moves, and put each ball in the group "missiles". One that is no RigidBody2D may have a `velocity`.
#
#   godot --headless --fixed-fps 60 > game.jsonl
#
# It finds every body's shapes itself, but not a TileMap's. A box in an Area2D is a zone, unless the area is in the group
# "reflectors".
extends Node

var tick = 0
var mask = 0 # Of the first ball. Nothing is printed until there is one.
var ball_material = null # Its bounce and friction, if the engine bounces it.
var names = {} # Numbered where they clash, since instance ids differ from run to run.
var taken = {}
var solids = {}

func bodies_under(node, found):
	if node is CollisionObject2D:
		found.append(node)
	for child in node.get_children():
		bodies_under(child, found)
	return found

func pair(v):
	return "[%.4f,%.4f]" % [v.x, v.y]

func name_of(node, part):
	var key = "%d %s" % [node.get_instance_id(), part]
	if not names.has(key):
		var own = str(node.name).json_escape()
		names[key] = "%s_%d" % [own, names.size()] if taken.has(own) else own
		taken[own] = true
	return names[key]

func material_of(body):
	var own = body.get("physics_material_override")
	return Vector2(own.bounce * (-1 if own.absorbent else 1), own.friction * (-1 if own.rough else 1)) if own else Vector2(0, 1)

# A shape as a capture's keys, in the frame that `to_frame` takes it to.
func outline(shape, to_frame):
	var scale = to_frame.get_scale().abs()
	if shape is CircleShape2D:
		return '"center":%s,"radius":%.4f' % [pair(to_frame.origin), shape.radius * scale.x]
	if shape is RectangleShape2D:
		var size = shape.get("size") if "size" in shape else shape.get("extents") * 2
		return '"center":%s,"size":%s,"angle":%.3f' % [pair(to_frame.origin), pair(size * scale), to_frame.get_rotation() * 180 / PI]
	if shape is CapsuleShape2D:
		var end = Vector2(0, shape.height / 2 - (0 if Engine.get_version_info().major < 4 else shape.radius))
		return '"shape":"wall","from":%s,"to":%s,"thickness":%.4f' % [pair(to_frame * -end), pair(to_frame * end), 2 * shape.radius * scale.x]
	if shape is SegmentShape2D:
		return '"shape":"wall","from":%s,"to":%s' % [pair(to_frame * shape.a), pair(to_frame * shape.b)]
	if shape.get_class() in ["LineShape2D", "WorldBoundaryShape2D"]:
		var foot = shape.normal * shape.get("d" if "d" in shape else "distance")
		var along = shape.normal.rotated(PI / 2) * 4096
		return '"shape":"wall","from":%s,"to":%s' % [pair(to_frame * (foot - along)), pair(to_frame * (foot + along))]
	var points = ""
	for point in shape.get("points" if shape is ConvexPolygonShape2D else "segments"):
		points += "," + pair(to_frame * point)
	return '"shape":"%s","points":[%s]' % ["polygon" if shape is ConvexPolygonShape2D else "chain", points.trim_prefix(",")]

# What a body's shape is to the ball: a reflector, a zone, or "".
func entry(body, shape, to_frame):
	var keys = outline(shape, to_frame)
	if body is Area2D and not body.is_in_group("reflectors"):
		return '"zone":{%s}' % keys if shape is RectangleShape2D else ""
	if ball_material != null and not body is Area2D: # Godot adds the bounces, and takes the lesser friction.
		var own = material_of(body)
		keys += ',"restitution":%.4f,"friction":%.4f' % [clamp(own.x + ball_material.x, 0, 1), abs(min(own.y, ball_material.y))]
	return '"reflector":{%s%s}' % ['"shape":"box",' if shape is RectangleShape2D else "", keys]

func start(ball, delta):
	mask = ball.collision_mask
	var keys = '"missiles_collide":%s' % ("true" if ball.collision_layer & mask and not ball is Area2D else "false")
	if ball is RigidBody2D:
		ball_material = material_of(ball)
		var gravity = ProjectSettings.get("physics/2d/default_gravity_vector") * ProjectSettings.get("physics/2d/default_gravity")
		keys += ',"gravity":%s,"missile_restitution":%.4f' % [pair(gravity * ball.gravity_scale), clamp(2 * ball_material.x, 0, 1)]
		keys += ',"missile_friction":%.4f' % abs(ball_material.y)
	print('{"carom":1,"engine":"godot","tick_rate":%d,"y_down":true,%s}' % [round(1 / delta), keys])

func _physics_process(delta):
	var balls = get_tree().get_nodes_in_group("missiles")
	if mask == 0 and balls.size() > 0:
		start(balls[0], delta)
	var now = {}
	for body in bodies_under(get_tree().root, []):
		if body.collision_layer & mask and not body in balls:
			for part in body.get_shape_owners():
				var to_frame = Transform2D.IDENTITY.scaled(body.global_scale) * body.shape_owner_get_transform(part)
				for index in 0 if body.is_shape_owner_disabled(part) else body.shape_owner_get_shape_count(part):
					var keys = entry(body, body.shape_owner_get_shape(part, index), to_frame)
					if keys != "":
						now[name_of(body, [part, index])] = [keys, '"at":%s,"turn":%.4f' % [pair(body.global_position), body.global_rotation * 180 / PI]]
	for key in solids:
		if not now.has(key) or now[key][0] != solids[key][0]:
			print('{"tick":%d,"remove":"%s"}' % [tick, key])
	for key in now:
		if not solids.has(key) or now[key][0] != solids[key][0]:
			print('{"tick":%d,"add":"%s",%s,%s}' % [tick, key, now[key][0], now[key][1]])
		elif now[key][1] != solids[key][1]:
			print('{"tick":%d,"move":"%s",%s}' % [tick, key, now[key][1]])
	solids = now
	for ball in balls:
		var shape = ball.shape_owner_get_shape(ball.get_shape_owners()[0], 0)
		var scale = (ball.global_transform * ball.shape_owner_get_transform(ball.get_shape_owners()[0])).get_scale().abs()
		var keys = '"radius":%.4f' % (shape.radius * scale.x) if "radius" in shape else '"size":%s' % pair(scale * (shape.get("size") if "size" in shape else shape.get("extents") * 2))
		if ball is RigidBody2D:
			keys += ',"vel":%s,"spin":%.3f,"mass":%.4f' % [pair(ball.linear_velocity), ball.angular_velocity * 180 / PI, ball.mass]
		elif "velocity" in ball:
			keys += ',"vel":%s' % pair(ball.velocity)
		print('{"tick":%d,"missile":"%s","pos":%s,%s}' % [tick, name_of(ball, ""), pair(ball.global_position), keys])
	tick += 1
