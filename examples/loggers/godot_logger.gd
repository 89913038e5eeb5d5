# Prints a capture of a game in Godot 3 or 4, for `carom compare`, `fit` and `check`. Add it as an autoload, so that it
# runs before anything moves, and put each ball in the group "missiles". One that is no RigidBody2D may have a `velocity`.
#
#   godot --headless --fixed-fps 60 > game.jsonl
#
# It finds the shapes of every body and TileMapLayer itself, but not those of the older TileMap. A box or a circle in an
# Area2D is a zone, unless the area is in the group "reflectors". Call `jumped(ball)` when the game moves or strikes one.
extends Node

var tick = 0
var mask = 0 # Of the first ball. Nothing is printed until there is one.
var ball_material = null # Its bounce and friction, if the engine bounces it.
var names = {} # Numbered where they clash, since instance ids differ from run to run.
var taken = {}
var solids = {}
var jumps = []

func jumped(ball):
	jumps.append(ball)

func bodies_under(node, found):
	if node is CollisionObject2D or node.is_class("TileMapLayer"):
		found.append(node)
	for child in node.get_children():
		bodies_under(child, found)
	return found

func pair(v):
	return "[%.4f,%.4f]" % [v.x, v.y]

func name_of(node, part):
	var key = "%d %s" % [node.get_instance_id(), str(part)]
	if not names.has(key):
		var own = str(node.name).json_escape()
		names[key] = "%s_%d" % [own, names.size()] if taken.has(own) else own
		taken[own] = true
	return names[key]

func material_of(own):
	return Vector2(own.bounce * (-1 if own.absorbent else 1), own.friction * (-1 if own.rough else 1)) if own else Vector2(0, 1)

func size_of(box):
	return box.get("size") if "size" in box else box.get("extents") * 2

# A shape as a capture's keys, in the frame that `to_frame` takes it to.
func outline(shape, to_frame):
	var scale = to_frame.get_scale().abs()
	if shape is CircleShape2D:
		return '"center":%s,"radius":%.4f' % [pair(to_frame.origin), shape.radius * scale.x]
	if shape is RectangleShape2D:
		return '"center":%s,"size":%s,"angle":%.3f' % [pair(to_frame.origin), pair(size_of(shape) * scale), to_frame.get_rotation() * 180 / PI]
	if shape is CapsuleShape2D:
		var end = Vector2(0, shape.height / 2 - (0 if Engine.get_version_info().major < 4 else shape.radius))
		return '"shape":"wall","from":%s,"to":%s,"thickness":%.4f' % [pair(to_frame * -end), pair(to_frame * end), 2 * shape.radius * scale.x]
	if shape is SegmentShape2D:
		return '"shape":"wall","from":%s,"to":%s' % [pair(to_frame * shape.a), pair(to_frame * shape.b)]
	if shape.get_class() in ["LineShape2D", "WorldBoundaryShape2D"]:
		var foot = shape.normal * shape.get("d" if "d" in shape else "distance")
		var along = shape.normal.rotated(PI / 2) * 4096
		return '"shape":"wall","from":%s,"to":%s' % [pair(to_frame * (foot - along)), pair(to_frame * (foot + along))]
	if shape is ConvexPolygonShape2D:
		return through("polygon", shape.points, to_frame)
	return through("chain", shape.segments, to_frame) if shape is ConcavePolygonShape2D else ""

func through(kind, points, to_frame):
	var pairs = ""
	for point in points:
		pairs += "," + pair(to_frame * point)
	return '"shape":"%s","points":[%s]' % [kind, pairs.trim_prefix(",")]

func reflector(keys, material):
	if ball_material != null and material != null: # Godot adds the bounces, and takes the lesser friction.
		keys += ',"restitution":%.4f,"friction":%.4f' % [clamp(material.x + ball_material.x, 0, 1), abs(min(material.y, ball_material.y))]
	return '"reflector":{%s}' % keys

# What a body's shapes are to the ball, by part: reflectors, zones, or nothing.
func shapes_of(body):
	var found = {}
	for part in body.get_shape_owners() if body.collision_layer & mask else []:
		var to_frame = Transform2D.IDENTITY.scaled(body.global_scale) * body.shape_owner_get_transform(part)
		for index in 0 if body.is_shape_owner_disabled(part) else body.shape_owner_get_shape_count(part):
			var shape = body.shape_owner_get_shape(part, index)
			var keys = outline(shape, to_frame)
			if body is Area2D and not body.is_in_group("reflectors"):
				if shape is RectangleShape2D or shape is CircleShape2D:
					found[[part, index]] = '"zone":{%s}' % keys
				continue
			if shape is RectangleShape2D and body.is_shape_owner_one_way_collision_enabled(part): # Only its top stops a ball.
				var corner = size_of(shape) / -2
				keys = '"shape":"wall","one_way":true,"from":%s,"to":%s' % [pair(to_frame * (corner * Vector2(-1, 1))), pair(to_frame * corner)]
			elif shape is RectangleShape2D:
				keys = '"shape":"box",' + keys
			if keys != "":
				found[[part, index]] = reflector(keys, null if body is Area2D else material_of(body.get("physics_material_override")))
	return found

# The same for a TileMapLayer. A cell's alternative holds its flips.
func tiles_of(map):
	var found = {}
	for layer in map.tile_set.get_physics_layers_count() if map.tile_set and map.enabled and map.collision_enabled else 0:
		for cell in map.get_used_cells() if map.tile_set.get_physics_layer_collision_layer(layer) & mask else []:
			var tile = map.get_cell_tile_data(cell)
			var flips = map.get_cell_alternative_tile(cell) >> 12
			var to_cell = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if flips & 4 else Transform2D.IDENTITY
			to_cell = to_cell.scaled(Vector2(-1 if flips & 1 else 1, -1 if flips & 2 else 1))
			to_cell.origin = map.map_to_local(cell)
			for index in tile.get_collision_polygons_count(layer) if tile else 0:
				var keys = through("polygon", tile.get_collision_polygon_points(layer, index), to_cell.scaled(map.global_scale))
				found[[layer, cell, index]] = reflector(keys, material_of(map.tile_set.get_physics_layer_physics_material(layer)))
	return found

func start(ball, delta):
	mask = ball.collision_mask
	var keys = '"missiles_collide":%s' % ("true" if ball.collision_layer & mask and not ball is Area2D else "false")
	if ball is RigidBody2D:
		ball_material = material_of(ball.physics_material_override)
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
		var parts = {} if body in balls else shapes_of(body) if body is CollisionObject2D else tiles_of(body)
		for part in parts:
			now[name_of(body, part)] = [parts[part], '"at":%s,"turn":%.4f' % [pair(body.global_position), body.global_rotation * 180 / PI]]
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
		var keys = '"radius":%.4f' % (shape.radius * scale.x) if "radius" in shape else '"size":%s' % pair(scale * size_of(shape))
		if ball is RigidBody2D:
			keys += ',"vel":%s,"spin":%.3f,"mass":%.4f' % [pair(ball.linear_velocity), ball.angular_velocity * 180 / PI, ball.mass]
		elif "velocity" in ball:
			keys += ',"vel":%s' % pair(ball.velocity)
		keys += ',"jump":true' if ball in jumps else ""
		print('{"tick":%d,"missile":"%s","pos":%s,%s}' % [tick, name_of(ball, ""), pair(ball.global_position), keys])
	jumps.clear()
	tick += 1
