// Every keyword once, for the fuzzer to splice.
a
{
	cull none
	sort additive
	polygonOffset
	surfaceparm trans
	qer_editorimage a.tga
	deformVertexes autosprite
	deformVertexes wave 100 sin 0 1 0 1
	deformVertexes move 0 0 1 triangle 0 1 0 1
	deformVertexes bulge 1 2 3
	deformVertexes normal 1 2
	{
		map "a.tga" /* the skin */
		alphaFunc GE128
		depthWrite
		rgbGen lightingDiffuse
		tcGen vector ( 1 0 0 ) ( 0 1 0 )
	}
	{
		animMap 10 a ..\b C:/x/models/a.jpg
		blendFunc GL_SRC_ALPHA GL_ONE
		depthFunc equal
		rgbGen const ( 1 1 1 )
		alphaGen wave square 0 1 0 1
		tcMod scroll 1 1
		tcMod scale 2 2
		tcMod rotate 9
		tcMod turb 0 1 0 1
		tcMod stretch noise 1 1 0 1
		tcMod transform 1 0 0 1 0 0
	}
}
b/c { implicitMask -
{ stage normalMap
clampMap $whiteimage } }
